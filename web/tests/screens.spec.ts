import { expect } from "@playwright/test";
import { go, press, test } from "./fixtures";

for (const persona of ["Platform admin", "Harborline admin", "Job seeker"]) {
  test(`every screen of the ${persona} loads, and fits a phone`, async ({ open }) => {
    const page = await open(persona);
    const links = page.getByRole("navigation").getByRole("region").filter({ hasNotText: "Explore" }).getByRole("link");
    await expect(links.first()).toBeVisible();
    const names = await links.allInnerTexts();
    expect(names.length).toBeGreaterThan(2);
    await page.setViewportSize({ width: 375, height: 700 });
    for (const name of names) {
      await press(page, "Menu");
      await go(page, name);
      await expect(page.getByLabel("Loading")).toHaveCount(0);
      await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(375);
    }
  });
}

test("a list pages, filters, says when it is empty, and recovers from a failure", async ({ open }) => {
  const page = await open();
  await go(page, "Job board");
  const jobs = page.getByRole("main").getByRole("link");
  await expect(jobs).toHaveCount(12);
  const total = parseInt(await page.getByText(/\d+ open jobs/).innerText());
  await press(page, "Show more");
  await expect(jobs).toHaveCount(total);

  await page.getByRole("combobox", { name: "Work mode" }).click();
  await page.getByRole("option", { name: "Hybrid" }).click();
  await expect(jobs.filter({ hasNotText: "Hybrid" })).toHaveCount(0);
  await expect(jobs.first()).toContainText("Hybrid");

  await page.route("/graphql", (route) => route.abort());
  await page.getByLabel("Search jobs").fill("astronaut");
  await expect(page.getByRole("alert")).toContainText("The server did not answer");
  await page.unroute("/graphql");
  await press(page, "Try again");
  await expect(page.getByText("No job matches")).toBeVisible();
});

test("the persona table counts as each persona, and tells denied from none", async ({ open }) => {
  const page = await open();
  await go(page, "Who sees what");
  const cells = (persona: RegExp) => page.getByRole("row", { name: persona }).getByRole("cell");
  // Other tests add jobs and profiles.
  await expect(cells(/^Harborline admin/)).toHaveText(["9", "3", /\d/, /\d/, "31", "6", "2"]);
  await expect(cells(/^Guest/)).toHaveText(["9", "Denied", /\d/, "Denied", "Denied", "Denied", "Denied"]);
});

test("the inspector says why one employer's admin reads an application and another's does not", async ({ open }) => {
  const page = await open("Platform admin");
  await go(page, "Access inspector");
  await page.getByRole("combobox", { name: "Row" }).fill("Quillstone");
  await page.getByRole("option").first().click();
  for (const [email, verdict] of Object.entries({
    "admin@quillstone.example": "yes",
    "admin@harborline.example": "no",
  })) {
    await page.getByRole("combobox", { name: "Person" }).fill(email);
    await press(page, "Explain");
    await expect(page.getByRole("button", { name: /Read Gateway/ })).toContainText(
      `Gateway: ${verdict}Database: ${verdict}`,
    );
  }
  await expect(page.getByText("@rls(allow: [READ], roles: [STAFF])").first()).toBeVisible();
});
