import { expect } from "@playwright/test";
import { become, column, go, openJob, press, row, test } from "./fixtures";

test("a guest applies, a recruiter converts and moves the card, and a second browser sees each step", async ({
  open,
}) => {
  const name = "Wren Halloway";
  const guest = await open();
  await openJob(guest, "Data Analyst");
  await guest.getByLabel("Full name").fill(name);
  await guest.getByLabel("Email").fill("wren@mail.example");
  await guest
    .locator("input[type=file]")
    .setInputFiles({ name: "résumé & notes.txt", mimeType: "text/plain", buffer: Buffer.from("Ten years of SQL.") });
  await press(guest, "Send application");
  await expect(guest.getByText("Application sent")).toBeVisible();

  const watcher = await open("Quillstone admin");
  const count = column(watcher, "Applied").getByTestId("count");
  await expect(count).not.toBeEmpty();
  const before = Number(await count.innerText());

  const recruiter = await open("Quillstone recruiter");
  await go(recruiter, "Inquiries");
  await expect(row(recruiter, name)).toContainText("Email Hidden from you");
  const link = await row(recruiter, name).getByRole("link", { name: "résumé & notes.txt" }).getAttribute("href");
  expect(await (await recruiter.request.get(link ?? "")).text()).toBe("Ten years of SQL.");
  await press(row(recruiter, name), "Add to pipeline");
  await expect(row(column(watcher, "Applied"), name)).toBeVisible();
  await expect(count).toHaveText(`${before + 1}`);

  await go(recruiter, "Pipeline");
  await row(recruiter, name).dragTo(column(recruiter, "Screening").getByRole("heading"), { steps: 5 });
  await expect(row(column(watcher, "Screening"), name)).toBeVisible();
  await expect(row(watcher, name)).toHaveCount(1);
  await expect(count).toHaveText(`${before}`);

  await expect(row(recruiter, name).getByRole("button")).toBeVisible();
  await row(recruiter, name).getByRole("link").press("Shift+ArrowRight");
  await expect(row(column(watcher, "Interview"), name)).toBeVisible();
  await expect(row(column(recruiter, "Interview"), name).getByRole("link")).toBeFocused();

  await recruiter.keyboard.press("Enter");
  await expect(recruiter.getByRole("dialog")).toContainText("wren@mail.example");
  await press(recruiter, "Schedule an interview");
  await expect(recruiter.getByLabel("Starts")).toBeFocused();
  await recruiter.keyboard.press("Escape");
  await expect(recruiter.getByLabel("Starts")).toBeHidden();
  await press(recruiter, "Schedule an interview");
  await recruiter
    .getByLabel("Starts")
    .fill(`${new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10)}T10:00`);
  await go(watcher, "Interviews");
  await press(recruiter, "Schedule");
  await expect(watcher.getByRole("link", { name }).filter({ hasText: "10:00" })).toBeVisible();
});

test("a recruiter drafts an offer, only an admin can approve it, and the seeker accepts it", async ({ open }) => {
  const seeker = await open("Hidden job seeker");
  const application = seeker.getByRole("article").filter({ hasText: "Quillstone Software" });
  await expect(application).toContainText("Round 2 interview");
  await press(seeker, "Account");
  const name = await seeker.getByRole("menu").getByRole("paragraph").innerText();
  await seeker.keyboard.press("Escape");

  const staff = await open("Quillstone recruiter");
  await row(staff, name).getByRole("link").click();
  const panel = staff.getByRole("dialog", { name: "Application" });
  await press(panel, "Move to offer");
  await press(panel, "Draft an offer");
  await staff.getByRole("textbox", { name: "Pay" }).fill("91000.50");
  await staff.getByRole("textbox", { name: "Notes" }).fill("Could go higher");
  await press(staff, "Save");
  await press(row(panel, "Offer"), "Request approval");
  await expect(row(panel, "Offer")).toContainText("Pending approval");
  await expect(row(panel, "Offer").getByRole("button")).toHaveText(["Withdraw offer"]);
  await press(panel, "Close");

  await become(staff, "Quillstone admin");
  await go(staff, "Offers");
  await press(row(staff, name), "Approve");
  await expect(row(staff, name)).toContainText("Approved");
  await expect(row(application, "Offer")).toHaveCount(0);
  await press(row(staff, name), "Send");
  await press(staff.getByRole("dialog"), "Send");

  await expect(row(application, "Offer")).toContainText("€91,000.50 a year");
  await expect(application).not.toContainText("Could go higher");
  await press(row(application, "Offer"), "Accept");
  await press(seeker.getByRole("dialog"), "Accept");
  await expect(application.getByLabel("History")).toContainText("Hired");
  await go(staff, "Pipeline");
  await expect(row(column(staff, "Hired"), name)).toBeVisible();
});

test("markup typed into a job or a cover letter shows as text", async ({ open }) => {
  const markup = '<img src=x onerror="document.title=1"> <b>bold</b>';
  const title = "Tester <i>of markup</i>";
  const page = await open("Quillstone recruiter");
  async function expectPlainText() {
    await expect(page.getByText(markup)).toBeVisible();
    await expect(page.locator("img[src=x], b, i")).toHaveCount(0);
  }

  await go(page, "Jobs");
  await press(page, "New job");
  await page.getByLabel("Title").fill(title);
  await page.getByLabel("Description").fill(markup);
  await press(page, "Save");
  await press(row(page, title), "Submit for review");
  await expect(row(page, title)).toContainText("Pending review");

  await become(page, "Platform ops");
  await go(page, "Job reviews");
  await press(row(page, title), "Publish");
  await expect(row(page, title)).toHaveCount(0);

  await become(page, "Job seeker");
  await go(page, "Job board");
  await page.getByRole("link", { name: title }).click();
  await expectPlainText();
  await page.getByLabel("Cover letter").fill(markup);
  await press(page, "Send application");
  await expect(page.getByText("You applied just now")).toBeVisible();

  await become(page, "Quillstone recruiter");
  await page.getByRole("article").filter({ hasText: title }).getByRole("link").click();
  await expectPlainText();
});
