import { test as base, type BrowserContext, expect, type Locator, type Page } from "@playwright/test";
import { withDemo } from "./server";

interface Fixtures {
  /** Opens the app in a browser of its own, as a persona or as a guest. */
  open: (persona?: string) => Promise<Page>;
}

interface Server {
  safelist: "enforce" | "off";
  signUpOpen: boolean;
  origin: string;
}

export const test = base.extend<Fixtures, Server>({
  safelist: ["enforce", { scope: "worker", option: true }],
  signUpOpen: [true, { scope: "worker", option: true }],
  origin: [
    ({ safelist, signUpOpen }, provide) =>
      withDemo(["--safelist", safelist, ...(signUpOpen ? [] : ["--no-sign-up"])], provide),
    { scope: "worker", timeout: 120_000 },
  ],

  // Whatever a test is about, it fails on any of these faults.
  async open({ browser, origin, safelist }, provide) {
    const faults: string[] = [];
    const contexts: BrowserContext[] = [];
    await provide(async (persona) => {
      const context = await browser.newContext({ baseURL: origin, reducedMotion: "reduce" });
      contexts.push(context);
      context.on("weberror", (error) => faults.push(`uncaught: ${error.error().message}`));
      context.on("console", (message) => {
        if (/Content.Security.Policy/i.test(message.text())) faults.push(`blocked: ${message.text().slice(0, 300)}`);
      });
      context.on("request", (request) => {
        if (request.url().startsWith("http") && !request.url().startsWith(`${origin}/`))
          faults.push(`left the server: ${request.url()}`);
        if (safelist === "enforce" && request.postData()?.includes('"query":'))
          faults.push(`sent text: ${request.postData()}`);
      });
      const page = await context.newPage();
      await page.goto("/");
      if (persona) await become(page, persona);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

export async function become(page: Page, persona: string) {
  const switcher = page.getByRole("button", { name: "Switch persona" });
  await switcher.click();
  await page.getByRole("menuitem", { name: new RegExp(`^${persona}`) }).click();
  await expect(switcher).toHaveText(persona);
}

export async function go(page: Page, link: string) {
  await page.getByRole("navigation").getByRole("link", { name: link, exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(link);
}

export function row(within: Page | Locator, name: string) {
  return within.getByRole("article", { name, exact: true });
}

export function column(page: Page, stage: string) {
  return page.getByRole("main").getByRole("region", { name: stage, exact: true });
}

export async function press(within: Page | Locator, name: string) {
  await within.getByRole("button", { name, exact: true }).click();
}

export async function openJob(page: Page, title: string) {
  await go(page, "Job board");
  await page.getByLabel("Search jobs").fill(title);
  await page.getByRole("link", { name: title }).filter({ hasText: "Quillstone" }).click();
}

export async function signUp(page: Page, name: string, email: string, password: string) {
  await press(page, "Create an account");
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Email").fill(email);
  await page.getByRole("textbox", { name: "Password" }).fill(password);
  await press(page, "Create an account");
}
