import { expect } from "@playwright/test";
import { seriousViolations } from "./axe";
import { dialog, go, press, row, test } from "./fixtures";

test("an admin adds a webhook, sees why a test fails, replaces its secret and deletes it", async ({ open, origin }) => {
  const page = await open("Quillstone admin");
  await go(page, "Webhooks");
  await press(page, "Add a webhook");
  // The server's own address is not public, so nothing is dialled.
  const address = `${origin}/receiver`;
  await page.getByLabel("Address").fill(address);
  await page.getByRole("combobox", { name: "API key" }).click();
  await page.getByRole("option", { name: "Careers site" }).click();
  await page.getByRole("combobox", { name: "Kinds of change" }).fill("rep");
  await page.getByRole("option", { name: "Report" }).click();
  await page.getByLabel("Address").click();
  await press(page, "Add");
  const secret = page.getByLabel("Signing secret");
  await expect(secret).toHaveValue(/^whsec_/);
  const first = await secret.inputValue();
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: address }).click();
  await press(page, "Send a test");
  await expect(row(page, "webhook.test")).toContainText("The address is not public");
  expect(await seriousViolations(page, "main")).toEqual([]);

  await press(page, "Replace the secret");
  await press(dialog(page, "Replace"), "Replace");
  await expect(secret).toHaveValue(/^whsec_/);
  await expect(secret).not.toHaveValue(first);
  await page.keyboard.press("Escape");

  await press(page, "Pause");
  await expect(row(page, address)).toContainText("Paused");
  await expect(page.getByRole("button", { name: "Send a test" })).toHaveCount(0);
  await press(page, "Delete");
  await press(page.getByRole("dialog"), "Delete");
  await expect(page.getByText("There is no such webhook.")).toBeVisible();
});
