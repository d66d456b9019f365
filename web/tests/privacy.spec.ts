import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { AddApplicantDocument } from "../src/gql/graphql";
import { present } from "./api";
import { dialog, go, press, signUp, test } from "./fixtures";

test("an employer's admin sees who can read an application, and why a colleague can", async ({ open, scene }) => {
  const application = await scene.applicant(await scene.job("Wheelwright"), "Odile Farrow", "SCREENING");
  const page = await open("Quillstone admin", scene.at(`pipeline?application=${application}`));
  await dialog(page, "Application").getByRole("link", { name: "Inspect access to this application" }).click();
  const readers = page.getByRole("region", { name: "Who can see it" });
  await expect(readers.getByRole("button", { name: /Every platform admin/ })).toBeVisible();
  await readers.getByRole("button", { name: /talent1@quillstone.*Employer recruiter/ }).click();
  await expect(readers.getByRole("region", { name: /talent1/ })).toContainText(/May change.*rating.*Interview/);
  await expect(readers).not.toContainText("Odile");

  await page.getByRole("combobox", { name: "Person" }).fill("talent1@quillstone.example");
  await press(page, "Explain");
  await expect(page.getByText("talent1@quillstone.example can read this Application.")).toBeVisible();
});

test("someone downloads their data, and a platform admin erases them", async ({ open }) => {
  const page = await open(undefined, "/account");
  await signUp(page, "Perrin Vale", "perrin@mail.example", "a long password");
  const download = page.waitForEvent("download");
  await press(page, "Download my data");
  expect(await readFile(await (await download).path(), "latin1")).toMatch(/^PK.*User\.json/s);

  const admin = await open("Platform admin");
  await go(admin, "Erase a person");
  await admin.getByLabel("Their email").fill("perin@mail.example");
  await press(admin, "See what would be erased");
  await expect(admin.getByText(/no account and no other row/i)).toBeVisible();
  await admin.getByLabel("Their email").fill("perrin@mail.example");
  await press(admin, "See what would be erased");
  await expect(dialog(admin, "Erase this person").getByRole("listitem")).toHaveText(["Account: 1"]);
  await press(admin, "Erase for good");
  await expect(admin.getByText("perrin@mail.example is erased.")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
});

test("an employer's admin erases someone whom they added", async ({ open, scene }) => {
  const input = { jobId: await scene.draft("Cutler"), fullName: "Tamsin Orde", email: "tamsin@mail.example" };
  const { id } = present((await scene.admin(AddApplicantDocument, { input })).addApplicant);
  const page = await open("Quillstone admin", scene.at(`pipeline?application=${id}`));
  const panel = dialog(page, "Application");
  await expect(panel).toContainText("tamsin@mail.example");
  await press(panel, "Erase");
  await press(page, "Erase for good");
  await expect(panel.getByRole("heading", { name: "Erased person" })).toBeVisible();
  await expect(panel).not.toContainText(/tamsin/i);
});

test("a retention is saved only after its preview, and can be stopped", async ({ open, scene }) => {
  const page = await open("Quillstone admin", scene.at("company"));
  await press(page, "Set a period");
  const months = page.getByLabel("Months after an application ends");
  await months.fill("100");
  await press(page, "Preview");
  await expect(dialog(page, "Retention")).toContainText("0 applications");
  await months.fill("110");
  await press(page, "Preview");
  await press(page, "Anonymize after 110 months");
  await expect(page.getByRole("region", { name: "Retention" })).toContainText("110 months after they end");
  await press(page, "Stop anonymizing");
  await expect(page.getByRole("button", { name: "Set a period" })).toBeVisible();
});
