import { expect } from "@playwright/test";
import * as gql from "../src/gql/graphql";
import { dialog, press, row, test } from "./fixtures";
import { inDays } from "./scene";

test("two people on one interview overwrite nothing unseen", async ({ open, scene }) => {
  const id = await scene.applicant(await scene.job("Fuller"), "Ansel Pryor");
  const page = await open("Quillstone recruiter", scene.at(`pipeline?application=${id}`));
  await expect(page.getByText("None yet.")).toBeVisible();
  const interview = await scene.interview(id, { locationOrLink: "Join at meet.example/abc-def." });
  const card = row(page, "Round 1 interview");
  await expect(card.getByRole("link")).toHaveAttribute("href", "https://meet.example/abc-def");

  await press(card, "Give feedback");
  const form = dialog(page, "Feedback");
  await form.getByRole("textbox").fill("Knows the trade.");
  await scene.admin(gql.UpdateInterviewDocument, { id: interview, input: { feedback: "Came late.", rating: 2 } });
  await expect(form.getByRole("alert")).toContainText(/newer rating.*Saving replaces this feedback:Came late\./);
  await expect(form.getByRole("textbox")).toHaveValue("Knows the trade.");
  await form.getByRole("textbox").fill("Came late. Knows the trade.");
  await page.keyboard.press("Escape");
  await press(form, "Keep editing");
  await press(form, "Save mine instead");
  await expect(card).toContainText("2 of 5Came late. Knows the trade.");

  await press(card, "Give feedback");
  await press(form, "Clear rating");
  await press(form, "Save");
  await expect(card).toContainText("Rating—Came late.");

  await press(card, "Reschedule");
  await page.getByLabel("Starts").fill(`${inDays(9).slice(0, 10)}T15:30`);
  await press(page, "Save");
  await expect(card).toContainText(/15:30 \S+ · 60 minutes/);
  await press(card, "Completed");
  await expect(dialog(page, "Completed")).toContainText("The interview with Ansel Pryor is not until");
});

test("a form that missed a change sends only its own, and is refused in plain words", async ({ open, scene }) => {
  const id = await scene.draft("Chandler", { city: "Ghent", currency: "USD", salaryPeriod: "YEARLY" });
  const page = await open("Quillstone recruiter", scene.at(`jobs?job=${id}`));
  await press(page, "Edit");
  await page.getByLabel("Pay from").fill("90000");
  await page.getByLabel("Pay up to").fill("80000");
  await press(page, "Save");
  await expect(page.getByLabel("Pay from")).toHaveAccessibleDescription("This must not exceed the upper pay.");
  await page.getByLabel("Pay up to").fill("");

  await scene.admin(gql.UpdateJobDocument, { id, input: { city: "Leeds" } });
  await press(page, "Save");
  await expect(page.getByLabel("City")).toHaveValue("Leeds");
  await expect(page.getByRole("dialog")).toContainText("nothing was saved yet");
  const request = page.waitForRequest((each) => each.postData()?.includes("UpdateJob") === true);
  await press(page, "Save");
  expect((await request).postData()).toContain('"input":{"salaryMin":"90000"}');
  await expect(row(page, "Chandler")).toContainText(/Leeds.*From US\$90,000 a year/);
});

test("an edit to a published job waits for review, and a takedown holds", async ({ open, scene }) => {
  const id = await scene.job("Whelwright");
  const page = await open("Quillstone recruiter", scene.at(`jobs?job=${id}`));
  await press(page, "Edit");
  await page.getByLabel("Title").fill("Wheelwright");
  await press(page, "Save");
  await expect(row(page, "Whelwright")).toContainText(/Published.*waits for review.*as proposedWheelwright/);

  const ops = await open("Platform ops", scene.at(`jobs?job=${id}`));
  await press(ops, "Approve change");
  await press(row(ops, "Wheelwright"), "Take down");
  await ops.getByLabel("Reason").fill("It asks applicants for money.");
  await press(dialog(ops, "Take down"), "Take down");
  await expect(row(page, "Wheelwright")).toContainText(/Taken down.*It asks applicants for money/);
  await expect(page.getByRole("button", { name: "Publish" })).toHaveCount(0);

  await ops.goto(scene.at(`audit?about=${id}`));
  await expect(ops.getByRole("article").first()).toContainText(
    /moved the job Wheelwright.*From “Published” to “Paused”/,
  );
});

test("a company's files are refused beside their field, saved, fetched by a lapsed link, and removed", async ({
  open,
  scene,
}) => {
  const page = await open("Quillstone admin", scene.at("company"));
  await press(page, "Edit");
  const proof = page.locator("input[type=file]").last();
  const file = (buffer: Buffer) => ({ name: "register.txt", mimeType: "text/plain", buffer });
  await proof.setInputFiles(file(Buffer.alloc(10 * 2 ** 20 + 1, "a")));
  await press(page, "Save");
  await expect(page.getByText("The file is larger than 10 MB.")).toBeVisible();
  await proof.setInputFiles(file(Buffer.from("Company no. 4471")));
  await press(page, "Save");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.route("/files/*", (route) => route.fulfill({ status: 403 }), { times: 1 });
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "register.txt" }).click();
  expect((await (await (await download).createReadStream()).toArray()).join("")).toBe("Company no. 4471");

  await press(page, "Edit");
  await page.getByRole("button", { name: "Remove" }).last().click();
  await press(page, "Save");
  await expect(page.getByRole("main")).toContainText("Proof—");
});
