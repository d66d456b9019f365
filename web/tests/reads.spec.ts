import { expect } from "@playwright/test";
import { column, test } from "./fixtures";

test("opening an applicant shows in the admin's read log, and a seeker sees employers but no names", async ({
  open,
}) => {
  const admin = await open("Quillstone admin");
  await column(admin, "Applied").getByRole("link").first().click();
  await expect(admin.getByRole("dialog", { name: "Application" })).toContainText("@mail.example");
  await admin.keyboard.press("Escape");
  const name = /Hana Ashworth saw the email.* of the profile/;
  await expect(async () => {
    await admin.goto(admin.url().replace(/pipeline.*/, "reads"));
    await expect(admin.getByRole("article").first()).toBeVisible();
    expect(await admin.getByRole("article").filter({ hasText: name }).count()).toBeGreaterThan(0);
  }).toPass({ timeout: 60_000 });

  const seeker = await open("Hidden job seeker", "/readers");
  await expect(seeker.getByRole("article").filter({ hasText: "Quillstone" }).last()).toContainText(
    /^Quillstone[\w ]* saw your email and phone/,
  );
});
