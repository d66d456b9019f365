import { expect, type Locator, type Page } from "@playwright/test";
import * as gql from "../src/gql/graphql";
import { callerAs, present } from "./api";
import { column, dialog, go, press, row, test } from "./fixtures";
import { newSeeker, openAs } from "./people";
import { inDays } from "./scene";

async function choose(page: Page, label: string, option: string) {
  await page.getByRole("combobox", { name: label }).click();
  await page.getByRole("option", { name: option }).click();
}

/** Presses a button, and then the one of the same name in the question that it opens. */
async function confirm(page: Page, within: Page | Locator, name: string) {
  await press(within, name);
  await press(dialog(page, name), name);
  await expect(dialog(page, name)).toBeHidden();
}

async function rate(form: Locator, criterion: string, stars: number) {
  await form.getByRole("radiogroup", { name: criterion }).getByLabel(`${stars} of 5`).press("Space");
}

async function userOf(origin: string, persona: string) {
  return present((await (await callerAs(origin, persona))(gql.ViewerDocument, {})).viewer).user;
}

test("a recruiter adds someone to a draft, is told of a second entry, and corrects the profile", async ({
  open,
  scene,
}) => {
  const job = await scene.draft("Bellfounder");
  const page = await open("Quillstone recruiter", scene.at(`jobs?job=${job}`));
  async function add(email: string) {
    await press(page, "Add applicant");
    await page.getByLabel("Full name").fill("Ilse Marchant");
    await page.getByLabel("Email").fill(email);
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "ilse.txt", mimeType: "text/plain", buffer: Buffer.from("Bells") });
    await press(page, "Add");
  }
  await add("ilse@mail.example");
  const panel = dialog(page, "Application");
  await expect(panel).toContainText(/ilse@mail\.example.*Résumé sent ilse\.txt.*Referral/);
  await press(panel, "Correct profile");
  await page.getByLabel("Full name").fill("Ilse Marchand");
  await press(page, "Save");
  await expect(panel.getByRole("heading", { name: "Ilse Marchand" })).toBeVisible();
  await press(panel, "Close");

  await add(" Ilse@Mail.example");
  await expect(page.getByLabel("Email")).toHaveAccessibleDescription(/added to this job already/);
});

test("a job asks questions of a guest and of an invited seeker, who can apply again after withdrawing", async ({
  open,
  origin,
  scene,
}) => {
  const jobId = await scene.job("Saddler");
  const seeker = await newSeeker(origin, "Runa Tolliver", { profileVisibility: "PUBLIC" });
  await scene.admin(gql.CreateQuestionDocument, { input: { jobId, text: "Why leather?" } });
  const staff = await open("Quillstone recruiter", scene.at(`jobs?job=${jobId}`));
  await press(staff, "Add a question");
  await staff.getByRole("textbox", { name: "Question" }).fill("Which shift?");
  await choose(staff, "Kind of answer", "Choice");
  await staff.getByLabel("Choices").fill("Early, from six\n\nLate\n");
  await staff.getByLabel("An answer is required").check();
  await press(staff, "Save");
  await press(row(staff, "Which shift?"), "Ask earlier");
  await expect(staff.getByRole("region", { name: "Screening questions" })).toContainText(
    /Required · Early, from six \/ Late.*Why leather/,
  );

  const page = await open(undefined, `/jobs/${jobId}`);
  await page.getByLabel("Full name").fill("Osric Penn");
  await page.getByLabel("Email").fill("osric@mail.example");
  await page.getByLabel("Why leather?").fill("x".repeat(5001));
  await press(page, "Send application");
  await expect(page.getByRole("combobox", { name: "Which shift?" })).toHaveAccessibleDescription(
    "This question needs an answer.",
  );
  await choose(page, "Which shift?", "Late");
  await press(page, "Send application");
  await expect(page.getByLabel("Why leather?")).toHaveAccessibleDescription(/5,?000/);
  await page.getByLabel("Why leather?").fill("It lasts.");
  await press(page, "Send application");
  await expect(page.getByText("Application sent")).toBeVisible();
  await go(staff, "Inquiries");
  await expect(row(staff, "Osric Penn")).toContainText("Which shift?LateWhy leather?It lasts.");

  await staff.goto(scene.at("talent?q=Tolliver"));
  await press(staff, "Invite to apply");
  await choose(staff, "Job", "Saddler");
  await staff.getByLabel("Message").fill("We liked your bridles.");
  await press(staff, "Invite");
  await expect(staff.getByText("The invitation is sent.")).toBeVisible();

  const own = await openAs(open, seeker, "/applications");
  await press(own, "Notifications, 1 unread");
  await own.getByRole("link", { name: /invited to apply for Saddler/ }).click();
  await expect(own.getByRole("note")).toContainText("We liked your bridles.");
  await choose(own, "Which shift?", "Late");
  await press(own, "Send application");
  await own.getByRole("main").getByRole("link", { name: "My applications" }).click();
  await confirm(own, own, "Withdraw");
  await own.getByRole("link", { name: "Saddler" }).click();
  await choose(own, "Which shift?", "Early");
  await press(own, "Send application");
  await expect(own.getByText("Follow it under")).toBeVisible();
  await staff.goto(scene.at(`pipeline?job=${jobId}`));
  await row(column(staff, "Applied"), "Runa Tolliver").getByRole("link").click();
  await expect(staff.getByRole("region", { name: "Answers" })).toContainText("Which shift?Early, from six");
});

test("a confidential job leaves the board and everyone outside its team, until they get a seat", async ({
  open,
  origin,
  scene,
}) => {
  const job = await scene.job("Treasurer");
  await scene.applicant(job, "Hale Winslet");
  const { name } = await userOf(origin, "Quillstone recruiter");
  const admin = await open("Quillstone admin", scene.at(`jobs?job=${job}`));
  await admin.getByRole("switch", { name: "Confidential" }).click();
  await expect(dialog(admin, "Make confidential")).toContainText(
    /only the company's admins keep Treasurer.*leaves the job board/,
  );
  await press(admin, "Make confidential");
  await expect(row(admin, "Treasurer")).toContainText("Confidential");

  const page = await open("Quillstone recruiter", scene.at("pipeline?q=Winslet"));
  await expect(column(page, "Applied")).toContainText("Nobody matches");
  await press(admin, "Add a colleague");
  await choose(admin, "Colleague", name);
  await admin.getByRole("radio", { name: "Hiring manager" }).check();
  await press(admin, "Add");
  await expect(row(page, "Hale Winslet")).toContainText("Confidential");
  await confirm(admin, row(admin, name), "Remove");

  await row(admin, "Treasurer").getByRole("link", { name: "Treasurer" }).click();
  await expect(admin.getByRole("region", { name: "Apply" })).toHaveText(
    /^ApplyThis job is confidential[^.]*\.[^.]*\.$/,
  );
  await go(admin, "Job board");
  await admin.getByLabel("Search jobs").fill("Treasurer");
  await expect(admin.getByText("No job matches")).toBeVisible();
  await go(page, "Jobs");
  await page.getByLabel("Search jobs").fill("Treasurer");
  await expect(page.getByText("No job matches")).toBeVisible();
  await admin.goto(scene.at(`inspector?type=Job&id=${job}&email=talent1@quillstone.example`));
  await expect(admin.getByRole("region", { name: "Read", exact: false }).first()).toContainText(
    /Restricted.*not on its hiring team/,
  );
});

test("a viewer does a recruiter's work on the job that they manage, and on no other", async ({ open }) => {
  const page = await open("Larkmoor hiring manager");
  const cards = column(page, "Interview").getByRole("article");
  const [managed, others] = [cards.filter({ hasText: "Confidential" }), cards.filter({ hasNotText: "Confidential" })];
  await expect(managed.first().getByRole("button", { name: /^Move/ })).toBeVisible();
  await expect(others.getByRole("button")).toHaveCount(0);
  await others.first().getByRole("link").click();
  const panel = dialog(page, "Application");
  await expect(panel.getByRole("region", { name: "Offers" })).toContainText("Hidden from you");
  await expect(panel.getByRole("region", { name: "Notes" })).toContainText("Spoke on the phone");
  await expect(panel).not.toContainText("Has another offer");
  await press(panel, "Add a note");
  await expect(dialog(page, "Note").getByRole("textbox", { name: "Note" })).toBeVisible();
  await expect(page.getByLabel("Private")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await press(panel, "Close");

  for (const list of ["Offers", "Inquiries"]) {
    await go(page, list);
    await expect(page.getByRole("note").first()).toContainText("The others are closed to you");
  }
  await expect(page.getByRole("link", { name: "Talent pool" })).toHaveCount(0);
  await go(page, "Jobs");
  await expect(page.getByRole("button", { name: "Reopen" })).toHaveCount(1);
  await expect(page.getByRole("button", { name: /^(Edit|New job|Close job)$/ })).toHaveCount(0);
});

test("notes arrive live, a clash is told, and an interviewer reads the other's scorecard only after their own", async ({
  open,
  origin,
  scene,
}) => {
  const job = await scene.job("Locksmith");
  await scene.admin(gql.UpdateJobDocument, { id: job, input: { scorecardCriteria: ["Patience", "Craft, by hand"] } });
  const id = await scene.applicant(job, "Maren Quill");
  const [boss, me] = await Promise.all([userOf(origin, "Quillstone admin"), userOf(origin, "Quillstone recruiter")]);
  const day = inDays(40).slice(0, 10);
  const interviewerIds = [boss.id, me.id];
  const interviewId = await scene.interview(id, {
    interviewerIds,
    scheduledAt: new Date(`${day}T10:00`).toISOString(),
  });
  await scene.admin(gql.CreateScorecardDocument, { input: { interviewId, rating: 2, feedback: "Too hasty." } });

  const page = await open("Quillstone recruiter", scene.at(`pipeline?application=${id}`));
  const scorecards = page.getByRole("region", { name: "Scorecards" });
  await expect(scorecards).toContainText(`Submitted by ${boss.name} · Waiting for ${me.name}`);
  await expect(scorecards).toContainText("hidden until you submit yours");
  await expect(scorecards).not.toContainText("Too hasty.");
  await press(scorecards, "Write my scorecard");
  const form = dialog(page, "Scorecard");
  await rate(form, "Patience", 5);
  await rate(form, "Overall", 4);
  await press(form, "Submit");
  await expect(row(scorecards, boss.name)).toContainText("Too hasty.");
  await press(scorecards, "Edit my scorecard");
  await rate(form, "Patience", 3);
  await rate(form, "Craft, by hand", 1);
  await press(form, "Save");
  await expect(row(scorecards, me.name)).toContainText("Overall4 of 5Patience3 of 5Craft, by hand1 of 5");

  const notes = page.getByRole("region", { name: "Notes" });
  await press(notes, "Add a note");
  await page.getByRole("textbox", { name: "Note" }).fill("Asks for <b>more</b>.");
  await page.getByLabel("Private").check();
  await scene.admin(gql.CreateNoteDocument, { input: { applicationId: id, text: "Called her." } });
  await expect(row(notes, boss.name)).toContainText("Called her.");
  await choose(page, "Mention", boss.name);
  await page.getByRole("textbox", { name: "Note" }).click();
  await press(page, "Save");
  await expect(row(notes, me.name)).toContainText(new RegExp(`Private.*Asks for <b>more</b>.@${boss.name}`));
  await expect(row(notes, boss.name).getByRole("button")).toHaveCount(0);
  const told = present((await scene.admin(gql.NotificationsDocument, {})).list?.edges[0]).node;
  expect(told).toMatchObject({ kind: "NOTE_MENTION", subject: { under: { id } } });
  await confirm(page, row(notes, me.name), "Delete note");
  await expect(notes.getByRole("article")).toHaveCount(1);

  await press(page, "Schedule an interview");
  await page.getByLabel("Starts").fill(`${day}T10:30`);
  await choose(page, "Interviewers", boss.name);
  await page.getByLabel("Minutes").click();
  await press(page, "Schedule");
  await expect(page.getByText(`${boss.name} is busy at that time.`)).toBeVisible();
});

test("an offer is revised and accepted, the hire undone, and the job closed and reopened", async ({
  open,
  origin,
  scene,
}) => {
  const jobId = await scene.job("Millwright");
  const seeker = await newSeeker(origin, "Tam Ferriby");
  const { id } = present((await seeker.call(gql.CreateApplicationDocument, { input: { jobId } })).createApplication);
  await scene.advance(id, "SCREENING", "INTERVIEW", "OFFER");
  await scene.offer(id, ["PENDING_APPROVAL", "APPROVED", "SENT"]);
  const page = await open("Quillstone admin", scene.at(`pipeline?application=${id}`));
  const revised = row(page, "Revised offer");
  await press(page, "Revise");
  await page.getByRole("textbox", { name: "Pay" }).fill("74000");
  await press(page, "Draft revision");
  await expect(row(page, "Offer")).toContainText("A revision is being prepared");
  await press(revised, "Request approval");
  await press(revised, "Approve");
  await confirm(page, revised, "Send");

  const own = await openAs(open, seeker, "/applications");
  await expect(row(own, "Offer")).toContainText(/Replaced.*€70,000/);
  await expect(row(own, "Revised offer")).toContainText(/€74,000.*Earlier terms: €70,000 a year/);
  await confirm(own, own, "Accept");
  await press(revised, "Change start date");
  await page.getByLabel("Starts").fill("2031-03-03");
  await press(page, "Save");
  await expect(row(own, "Revised offer")).toContainText("3 Mar 2031");

  await press(page, "Undo hire");
  await expect(dialog(page, "Undo hire")).toContainText(/Tam Ferriby is no longer hired.*accepted is withdrawn/);
  await press(dialog(page, "Undo hire"), "Undo hire");
  await expect(revised).toContainText("Withdrawn");
  await expect(page.getByRole("button", { name: "Draft an offer" })).toBeVisible();

  await page.goto(scene.at(`jobs?job=${jobId}`));
  await press(page, "Close job");
  await page.getByLabel("Also reject the 1 applicant").check();
  await page.getByLabel("Message to the applicant").fill("The mill has shut.");
  await press(page, "Close and reject");
  await expect(row(own, "Millwright")).toContainText(/Rejected.*The mill has shut\./);
  await confirm(page, page, "Reopen");
  await expect(row(page, "Millwright")).toContainText("Published");
});

test("once an admin restricts offered pay, a recruiter revises an offer without seeing it", async ({ open, scene }) => {
  const id = await scene.applicant(await scene.job("Assayer"), "Pia Renwick", "SCREENING", "INTERVIEW", "OFFER");
  await scene.offer(id, ["PENDING_APPROVAL", "APPROVED", "SENT"]);
  const admin = await open("Quillstone admin", scene.at("company"));
  const restricts = admin.getByRole("switch", { name: "Restrict offered pay" });
  try {
    await restricts.click();
    await press(admin, "Restrict the pay");
    await expect(restricts).toBeChecked();
    const page = await open("Quillstone recruiter", scene.at(`pipeline?application=${id}`));
    await press(page, "Revise");
    await page.getByLabel("Starts").fill("2031-04-01");
    await press(page, "Draft revision");
    await expect(row(page, "Revised offer")).toContainText(/Pay Hidden from you.*1 Apr 2031/);
    const offers = present((await scene.admin(gql.ApplicationDocument, { id })).application).offers.nodes;
    expect(offers.map(({ salary }) => Number(salary))).toEqual([70000, 70000]);
  } finally {
    // Other tests read pay as this recruiter.
    await scene.admin(gql.UpdateEmployerDocument, { id: scene.employerId, input: { restrictsOfferPay: false } });
  }
});
