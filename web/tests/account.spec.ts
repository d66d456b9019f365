import { expect } from "@playwright/test";
import { go, press, row, signUp, test } from "./fixtures";

test("a newcomer registers an employer, keeps a credential, changes their password and leaves", async ({ open }) => {
  const page = await open();
  await page.getByRole("link", { name: "Register an employer" }).click();
  await signUp(page, "Ilse Marrow", "ilse@mail.example", "the first password");
  await page.getByLabel("Registered name").fill("Marrow Mills");
  await press(page, "Register");
  await press(row(page, "Marrow Mills"), "Submit for verification");
  await expect(page.getByText("Step 2 of 3")).toBeVisible();

  await go(page, "My profile");
  await press(page, "Save profile");
  await go(page, "My credentials");
  await press(page, "Add a credential");
  await page.getByRole("combobox", { name: "Licence or certificate" }).fill("Forklift");
  await page.getByRole("option", { name: "Forklift" }).click();
  await page.getByLabel("Valid until").fill("2040-03-01");
  await press(page, "Save");
  await press(page, "Edit");
  await page.getByLabel("Number").fill("FL-204");
  await press(page, "Save");
  await expect(row(page, "Forklift Operator Licence")).toContainText(/Pending.*FL-204.*1 Mar 2040/);

  await press(page, "Account");
  await page.getByRole("menuitem", { name: "My account" }).click();
  await page.getByLabel("Current password").fill("the first password");
  await page.getByLabel("New password").fill("the second password");
  await press(page, "Change password");
  await expect(page.getByText("Your password is changed")).toBeVisible();
  await press(page, "Delete my account");
  await page.getByLabel("Your password").fill("the second password");
  await press(page, "Delete for good");
  await expect(page.getByText("Your account is deleted")).toBeVisible();
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
});
