import { expect } from "@playwright/test";
import * as gql from "../src/gql/graphql";
import { column, dialog, go, press, row, test } from "./fixtures";

test("a long column pages, keeps its pages through changes, and its search lives in the address", async ({
  open,
  scene,
}) => {
  const job = await scene.job("Fletcher");
  await scene.applicant(job, "Zénobe Quill");
  await Promise.all(Array.from({ length: 26 }, (_, index) => scene.applicant(job, `Archer ${index}`)));
  const page = await open("Quillstone recruiter", scene.at(`pipeline?job=${job}`));
  const cards = column(page, "Applied").getByRole("article");
  await expect(cards).toHaveCount(25);
  const more = page.getByRole("button", { name: "Show more" });
  expect((await more.boundingBox())?.height).toBeGreaterThan(24);
  await more.click();
  await expect(cards).toHaveCount(27);
  await page.mouse.move(0, 0);
  const late = await scene.applicant(job, "Archer Late");
  await expect(cards).toHaveCount(28);

  // The card under a moving pointer stays there, although the one above it has left.
  const aimedAt = cards.nth(1);
  const [name, box] = [
    await aimedAt.getAttribute("aria-label"),
    await aimedAt.hover().then(() => aimedAt.boundingBox()),
  ];
  await scene.admin(gql.MoveApplicationDocument, { id: late, from: "APPLIED", to: "SCREENING" });
  let wobble = 0;
  await expect(async () => {
    await page.mouse.move((box?.x ?? 0) + 20 + (wobble++ % 2), (box?.y ?? 0) + 40);
    await expect(column(page, "Applied")).toContainText("Has just moved", { timeout: 200 });
  }).toPass({ intervals: [0], timeout: 30_000 });
  expect(await row(page, name ?? "").boundingBox()).toEqual(box);
  await page.mouse.move(0, 0);
  await expect(column(page, "Applied")).not.toContainText("Archer Late");

  await page.getByLabel("Search applicants").fill("zenobe");
  await expect(cards).toHaveCount(1);
  await expect(column(page, "Applied").getByTestId("count")).toHaveText("1");
  await cards.getByRole("link").click();
  await press(dialog(page, "Application"), "Close");
  await go(page, "Team");
  await page.goBack();
  await page.reload();
  await expect(page.getByLabel("Search applicants")).toHaveValue("zenobe");
  await expect(page.getByRole("combobox", { name: "Job" })).toHaveValue("Fletcher");
  await expect(cards).toHaveCount(1);
});

test("a notification leaves a form on a list's second page alone, even when its row leaves the list", async ({
  open,
  scene,
}) => {
  const oldest = await scene.draft("Tanner oldest");
  await Promise.all(Array.from({ length: 26 }, (_, index) => scene.draft(`Tanner ${index}`)));
  const published = await scene.job("Cordwainer");
  const page = await open("Quillstone recruiter", scene.at("jobs?tab=drafts&q=Tanner"));
  await press(page, "Show more");
  await press(row(page, "Tanner oldest"), "Edit");
  await page.getByLabel("Description").fill("Half a sentence");

  await scene.moveJob(oldest, "PENDING_REVIEW");
  const refreshed = page.waitForResponse((reply) => /"Postings".*"after"/.test(reply.request().postData() ?? ""));
  await scene.inquiry(published, "Ebba Thorn");
  await expect(page.getByText("There is a new inquiry for Cordwainer")).toBeVisible();
  await refreshed;
  await expect(page.getByLabel("Description")).toHaveValue("Half a sentence");
  await press(page.getByRole("dialog"), "Close");
  await press(page, "Discard");
  await expect(page.getByRole("article")).toHaveCount(26);

  await page.getByText("In review", { exact: true }).click();
  await press(row(page, "Tanner oldest"), "Take back");
  await expect(page.getByText("No job matches")).toBeVisible();
});

test("the offers follow a colleague's work, and say when one has expired", async ({ open, scene }) => {
  const job = await scene.job("Mason");
  const stages = ["SCREENING", "INTERVIEW", "OFFER"] as const;
  const [sent, unsent] = [
    await scene.applicant(job, "Hedda Voss", ...stages),
    await scene.applicant(job, "Ivo Crane", ...stages),
  ];
  const page = await open("Quillstone admin", scene.at("offers?q=Mason"));
  await expect(page.getByText("No offers here")).toBeVisible();
  const deadline = new Date(Date.now() + 2000).toISOString();
  await scene.offer(sent, ["PENDING_APPROVAL", "APPROVED", "SENT"], deadline);
  await scene.offer(unsent, ["PENDING_APPROVAL", "APPROVED"], deadline);
  await expect(row(page, "Hedda Voss")).toContainText(/Expired.*can no longer be accepted.*Answer by.*\d\d:\d\d \S+/);
  await expect(row(page, "Ivo Crane").getByRole("button")).toHaveText(["Back to draft", "Withdraw offer"]);
});
