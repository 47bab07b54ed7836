// Drives report.html in headless Chromium. TestPageInChromium writes the pages and runs this.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { CHROMIUM, PAGES = "" } = process.env;
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/**
 * Tests a page, and fails on any console message, error, dialog or request that it causes.
 * @param {string} title
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: import("playwright-core").Page) => Promise<void>} body
 */
function pageTest(title, file, options, body) {
  test(title, async () => {
    const url = pathToFileURL(join(PAGES, file)).href;
    const page = await browser.newPage(options);
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => request.url() === url || faults.push(`request: ${request.url()}`));
    await page.goto(url);
    await body(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/** @param {import("playwright-core").Page} page */
const count = (page) => page.locator("#count").innerText();

pageTest("filters narrow the cases", "usual.html", {}, async (page) => {
  assert.equal(await page.locator(".verdict h2").textContent(), "nominated");
  assert.equal(await count(page), "Showing 25 of 200.");
  await page.getByLabel("Losses").check();
  assert.equal(await count(page), "Showing 25 of 40.");
  await page.locator("#arm").selectOption("newer");
  assert.equal(await count(page), "Showing 20 of 20.");
  await page.locator("#group").selectOption("odd");
  assert.equal(await count(page), "No case matches.");
  await page.getByLabel("Wins").check();
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await count(page), "Showing 40 of 40.");
  assert.equal(await page.locator(".case .badge.win").count(), 40);
});

pageTest("search finds outputs and notes, and differences are marked", "usual.html", {}, async (page) => {
  for (const query of ["OUTPUT-0000014", "note-0000014"]) {
    await page.getByRole("searchbox").fill(query);
    assert.deepEqual(await page.locator(".case .id").allTextContents(), ["id-0000014", "id-0000014"]);
  }
  assert.deepEqual(await page.locator(".case del").allTextContents(), ["arm0", "arm0"]);
  assert.deepEqual(await page.locator(".case ins").allTextContents(), ["arm1", "arm2"]);
  await page.getByLabel("Mark differences").uncheck();
  assert.equal(await page.locator(".case ins").count(), 0);
});

pageTest("the keyboard alone filters and opens a case", "usual.html", {}, async (page) => {
  await page.getByRole("searchbox").focus();
  for (const key of ["Enter", "Tab", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await count(page), "Showing 25 of 40.");
  const third = page.locator(".case").nth(2);
  for (let tabs = 0; await third.locator("summary:focus").count() === 0; tabs++) {
    assert.ok(tabs < 20, "Tab never reaches the case");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await third.getByText("expected-0000020").waitFor();
});

pageTest("users' text stays text", "awkward.html", {}, async (page) => {
  assert.match(await page.locator("h1").innerText(), /<\/script><img src=x/);
  assert.match(await page.locator(".case pre").last().innerText(), /<\/script><img src=x.*\\x1b\[31m/);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("a page with no cases to list", "unchanged.html", {}, async (page) => {
  assert.match(await page.locator("#cases").innerText(), /There is no loss/);
});

for (const file of ["usual.html", "awkward.html"]) {
  pageTest(`${file} fits a phone in the dark`, file, { viewport: { width: 360, height: 700 }, colorScheme: "dark" }, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(16, 19, 23)");
  });
}
