import { expect } from "@playwright/test";
import * as gql from "../src/gql/graphql";
import { callerOf } from "./api";
import { dialog, go, press, row, test } from "./fixtures";

test("an admin makes one key although its answer is lost, sees it used, and revokes it", async ({ open, origin }) => {
  const page = await open("Quillstone admin");
  await go(page, "API keys");
  await press(page, "New key");
  await page.getByLabel("Name").fill("Payroll");
  await page.getByLabel("It only reads").uncheck();

  const sentKeys: (string | undefined)[] = [];
  await page.route("/graphql", async (route) => {
    if (!route.request().postData()?.includes("CreateApiKey")) return route.continue();
    const isFirst = sentKeys.push(route.request().headers()["idempotency-key"]) === 1;
    const response = await route.fetch();
    return isFirst ? route.abort() : route.fulfill({ response });
  });
  await press(page, "Make key");
  const key = callerOf(origin, await page.getByLabel("The key").inputValue());
  expect(sentKeys).toEqual([expect.stringMatching(/.{16}/), sentKeys[0]]);
  await page.keyboard.press("Escape");
  await expect(row(page, "Payroll")).toHaveCount(1);
  await expect(row(page, "Payroll")).toContainText("Never");

  const employerId = /employers\/([^/]+)/.exec(page.url())?.[1] ?? "";
  const draft = () => key(gql.CreateJobDocument, { input: { employerId, title: "Made by a key" } });
  await draft();
  await row(page, "Payroll").getByRole("link", { name: "Changes" }).click();
  await expect(page.getByRole("article")).toHaveText([/The key “Payroll” added the job Made by a key/]);

  await go(page, "API keys");
  await expect(row(page, "Payroll")).not.toContainText("Never");
  await press(row(page, "Payroll"), "Revoke");
  await press(dialog(page, "Revoke"), "Revoke");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(draft()).rejects.toThrow("UNAUTHENTICATED");
});
