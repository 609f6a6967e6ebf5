import assert from "node:assert/strict";
import { test } from "node:test";
// Playwright drives only its own build of Firefox. Puppeteer drives the one that people have.
import puppeteer from "puppeteer-core";
import { dashboard, deliverReviewed, reviewedAtGate } from "../support/dashboard.js";
import { onPath, sandbox } from "../support/sandbox.js";

test("in Firefox, a gate is commented on, rejected, approved and landed", async (t) => {
  const executablePath = onPath("firefox-esr", "firefox");
  assert.ok(executablePath, "This test needs Firefox on PATH: apt-get install firefox-esr");
  let browser;
  t.after(() => browser?.close());
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    env: { HOME: sandbox(t).env.HOME, PATH: "/usr/bin:/bin" },
    // It looks up no name, so it reaches only the dashboard's address.
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
    defaultViewport: { width: 1360, height: 900 },
    timeout: 120_000,
  });
  const repo = reviewedAtGate(t);
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.setDefaultTimeout(60_000);
  await page.goto((await dashboard(t, repo)).url);
  const shows = (part, text) => page.waitForSelector(`${part} ::-p-text(${text})`);
  const press = async (...names) => {
    for (const name of names)
      await page.locator(`::-p-xpath(//*[self::a or self::button][.="${name}" and not(@disabled)])`).click();
  };

  await press("Review and answer");
  await page.locator(".line.added button").click();
  await page.locator(".remark textarea").fill("Say second");
  await press("Done", "Reject", "Yes, reject");
  await shows(".receipt", "was rejected");
  deliverReviewed(repo, "second version");
  await press("Review and answer");
  await shows(".since", "Say second");
  await shows(".line.added", "second");
  await press("Approve", "Yes, approve", "Land", "Yes, land it");
  await shows(".heading", "landed");
  assert.equal(repo.read("api/a.js"), "second version\n");
  assert.deepEqual(faults, []);
});
