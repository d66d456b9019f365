import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { seriousViolations } from "./axe";
import { column, press, row, test } from "./fixtures";

test("a spreadsheet is matched, checked and imported, and comes out again with the board's filter", async ({
  open,
  scene,
}) => {
  const job = await scene.draft("Barrel maker");
  const page = await open("Quillstone recruiter", scene.at("import"));
  const text = [
    "Who;E-Mail;Position;Stage;Applied",
    "Zoë Stave;zoe.stave@mail.example;Barrel maker;Interview;03/04/2024",
    "=Hoop;hoop@mail.example;Barrel maker;hired;05/06/2024",
    "Bad Address;nobody;Barrel maker;;",
  ].join("\r\n");
  const file = { name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") };
  await page.locator("input[type=file]").setInputFiles(file);
  async function choose(label: string, option: string | RegExp) {
    await page.getByRole("combobox", { name: label }).click();
    await page.getByRole("option", { name: option, exact: true }).click();
  }
  await press(page, "Upload");
  await expect(page.getByRole("alert")).toContainText("not XLSX, and line 2 is not UTF-8");
  await choose("Encoding", "Western European (Windows)");
  await press(page, "Upload");

  await press(page, "Check the file");
  await expect(page.getByRole("alert")).toContainText("No column is matched to Name");
  await choose("Read Who as", "Name");
  await press(page, "Check the file");
  const refused = page.getByRole("table", { name: "Refused rows" });
  await expect(refused).toContainText("Applied could be 3 April or 4 March");
  await choose("Date order", /^Day first/);
  await press(page, "Check the file");
  await expect(row(page, "people.csv")).toContainText("2 to add, 0 there already, 1 refused.");
  await expect(refused.getByRole("cell")).toHaveText(["4", /^Email must be an e-mail address/, "nobody"]);
  expect(await seriousViolations(page, "main")).toEqual([]);

  await page.reload();
  await press(page, "Add 2 applicants");
  await expect(row(page, "people.csv")).toContainText("2 added, 0 there already, 1 refused.");
  await expect(refused.getByRole("cell").last()).toBeEmpty();
  await page.goto(scene.at(`pipeline?job=${job}`));
  await expect(column(page, "Interview")).toContainText("Zoë Stave");

  await press(page, "Export");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: /CSV/ }).click(),
  ]);
  expect((await readFile(await download.path(), "utf8")).trim().split("\n")).toEqual([
    expect.stringMatching(/^Name,Email,Phone,Job,Stage,Applied,/),
    expect.stringMatching(/^'=Hoop,hoop@mail.example,,Barrel maker,HIRED,2024-06-05T/),
    expect.stringMatching(/^Zoë Stave,zoe.stave@mail.example,,Barrel maker,INTERVIEW,2024-04-03T/),
  ]);
});
