import { expect, type Locator, type Page } from "@playwright/test";
import * as gql from "../src/gql/graphql";
import { seriousViolations } from "./axe";
import { test } from "./fixtures";

const [phone, desk] = [
  { width: 375, height: 700 },
  { width: 1280, height: 800 },
];

// Every enum's values, field names, flags, types of several words, ids, and what a missing value prints as.
const constants = Object.values<object>(gql).flatMap((each) => ("kind" in each ? [] : Object.values(each).map(String)));
const developersWords = new RegExp(
  `\\b(${constants.join("|")}|[a-z]{2,}[A-Z]\\w+|(Employer|Candidate|Credential|Job|Audit|Stage)[A-Z]\\w+|[\\da-f]{8}-[\\da-f]{4}|undefined|null|NaN)\\b|\\s--[a-z]`,
);

/** What must hold for a screen or a dialog. The inspector is for developers, and may use their words. */
async function check(page: Page, part: Locator, name: string, selector: string) {
  await expect(page.getByLabel("Loading")).toHaveCount(0);
  await expect(page.getByText("This could not be loaded")).toHaveCount(0);
  if (!page.url().includes("inspector")) expect.soft(await part.innerText(), name).not.toMatch(developersWords);
  expect.soft(await seriousViolations(page, selector), name).toEqual([]);
  await page.setViewportSize(phone);
  const overflow = () =>
    part.evaluate((element) => Math.max(document.documentElement.scrollWidth, element.scrollWidth));
  await expect.poll(overflow, name).toBeLessThanOrEqual(phone.width);
  await page.setViewportSize(desk);
}

const seen = new Set<string>();

/** Opens, by keyboard, each kind of dialog that has not been seen yet. Escape must give the focus back. */
async function checkDialogs(page: Page, within: Locator, screen: string) {
  const openers = within.locator("button[aria-haspopup=dialog]");
  for (const [index, label] of (await openers.allInnerTexts()).entries()) {
    const name = `${screen}: ${label}`;
    if (seen.has(name)) continue;
    seen.add(name);
    await openers.nth(index).press("Enter");
    const opened = page.locator(".mantine-Modal-content");
    await expect(opened.locator(":focus"), name).toHaveCount(1);
    await check(page, opened, name, ".mantine-Modal-content");
    await page.keyboard.press("Escape");
    await expect(openers.nth(index), name).toBeFocused();
  }
}

const screensOutsideTheMenu: Record<string, string[]> = {
  Guest: ["/", "/sign-in", "/join", "/nowhere"],
  "Job seeker": ["/account", "/reports", "/platform/overview"],
};

for (const persona of ["Guest", "Job seeker", "Harborline admin", "Platform admin"]) {
  test(`every screen of the ${persona} passes axe, works by keyboard, fits a phone and speaks plainly`, async ({
    open,
  }) => {
    const page = await open(persona === "Guest" ? undefined : persona);
    await page.setViewportSize(desk);
    const main = page.getByRole("main");
    async function checkScreen() {
      await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
      const name = new URL(page.url()).pathname.replace(/[\da-f-]{36}/, "ID");
      // The header and the menu are the same on each screen of a persona.
      await check(page, main, name, seen.has(persona) ? "main" : "html");
      seen.add(persona).add(name);
      await checkDialogs(page, main, name);
    }

    await page.waitForLoadState("networkidle");
    const links = await page.getByRole("navigation").getByRole("link").filter({ hasNotText: "playground" }).all();
    expect(links.length).toBeGreaterThan(2);
    for (const link of links) {
      const [path, label] = [await link.getAttribute("href"), await link.innerText()];
      if (seen.has(path ?? "")) continue;
      await link.press("Enter");
      await expect(link).toHaveAttribute("aria-current", "page");
      await checkScreen();
      if (label === "Job board") {
        await main.locator("a[href^='/jobs/']").first().press("Enter");
        await expect(page.getByRole("heading", { level: 1 })).not.toHaveText(label);
        await checkScreen();
      }
      if (label === "Jobs") {
        await main.getByRole("link", { name: "Team and questions" }).first().press("Enter");
        await expect(page.getByRole("heading", { name: "Hiring team" })).toBeVisible();
        await checkScreen();
      }
      if (label === "Pipeline") {
        await main.getByRole("region", { name: "Interview" }).getByRole("link").first().press("Enter");
        const panel = page.getByRole("dialog", { name: "Application" });
        await check(page, panel, "application panel", ".mantine-Drawer-content");
        await checkDialogs(page, panel, "application panel");
        await page.keyboard.press("Escape");
        await expect(panel).toBeHidden();
      }
    }
    for (const path of screensOutsideTheMenu[persona] ?? []) {
      await page.goto(path);
      await checkScreen();
    }
  });
}
