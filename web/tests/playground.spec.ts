import { expect } from "@playwright/test";
import { press, row, test } from "./fixtures";

test.use({ safelist: "off" });

test("the playground runs its examples as each persona, with no request leaving the server", async ({ open }) => {
  const page = await open();
  await page.getByRole("link", { name: "API playground" }).click();
  const reply = page.getByLabel("Result Window");
  async function run(example: string) {
    await page.getByRole("button", { name: example, exact: true }).click();
    await press(page, "Run operation");
  }

  await expect(page.getByText("query Inheritance")).toBeVisible();
  await run("Inheritance");
  await expect(reply).toContainText('"totalCount": 10');
  await run("Masks");
  await expect(reply).toContainText('"email": null');
  await run("RefusedWrite");
  await expect(reply).toContainText("FORBIDDEN");

  await run("LiveMoves");
  const recruiter = await open("Quillstone recruiter");
  const name = await recruiter.getByRole("region", { name: "Applied" }).getByRole("link").first().innerText();
  await row(recruiter, name).getByRole("link").first().press("Shift+ArrowRight");
  await expect(reply).toContainText(name);

  await page.getByLabel("Run as").selectOption("Harborline admin");
  await expect(page.getByLabel("Run as")).toHaveValue("admin@harborline.example");
  await run("Inheritance");
  await expect(reply).toContainText('"totalCount": 6');
});
