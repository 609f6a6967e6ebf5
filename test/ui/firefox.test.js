import assert from "node:assert/strict";
import { test } from "node:test";
import { firefox } from "playwright-core";
import {
  answer,
  button,
  comment,
  dashboard,
  deliverReviewed,
  link,
  node,
  reviewedAtGate,
  shows,
} from "../support/dashboard.js";
import { onPath, sandbox } from "../support/sandbox.js";

test("in Firefox, a gate is commented on, rejected, approved and landed", async (t) => {
  const executablePath = onPath("firefox-esr", "firefox");
  assert.ok(executablePath, "This test needs Firefox on PATH: apt-get install firefox-esr");
  let browser;
  t.after(() => browser?.close());
  browser = await firefox.launch({
    // A Firefox as Mozilla ships it, driven through WebDriver BiDi.
    channel: "moz-firefox",
    executablePath,
    env: { HOME: sandbox(t).env.HOME, PATH: "/usr/bin:/bin" },
    // It looks up no name, so it reaches only the dashboard's address.
    firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
  const repo = reviewedAtGate(t);
  // Firefox cannot emulate these, which Playwright sets by default.
  const media = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...media });
  page.setDefaultTimeout(60_000);
  await page.goto((await dashboard(t, repo)).url);

  await link(page, "Review and answer").click();
  await comment(page, "+first version", "Say second");
  await answer(page, "Reject");
  await node(page, "api", "ready").waitFor();
  deliverReviewed(repo, "second version");
  await link(page, "Review and answer").click();
  await shows(page.locator(".since"), "Say second");
  await shows(page.locator("mark"), "second");
  await answer(page, "Approve");
  for (const name of ["Land", "Yes, land it"]) await button(page, name).click();
  await shows(page.locator(".heading"), "landed");
  assert.equal(repo.read("api/a.js"), "second version\n");
});
