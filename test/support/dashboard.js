// A running `team ui`, and a real Chromium that talks to nothing else.

import assert from "node:assert/strict";
import { gate, onPath, review, sandbox, until, work } from "./sandbox.js";

/** Starts `team` for the length of a test, and stops it as Ctrl-C would. */
export function keepRunning(t, repo, ...args) {
  const child = repo.spawn(...args);
  let hasEnded = false;
  child.ended.then(() => (hasEnded = true));
  const stop = () => {
    if (!hasEnded) process.kill(child.pid, "SIGINT");
    return child.ended;
  };
  t.after(stop);
  return { ...child, stop, hasEnded: () => hasEnded };
}

export async function dashboard(t, repo, ...flags) {
  const server = keepRunning(t, repo, "ui", "--json", ...flags);
  await until(() => server.output.stdout.endsWith("\n") || server.hasEnded());
  const { url } = JSON.parse(server.output.stdout);
  assert.ok(url, server.output.stdout);
  return { ...server, url };
}

export async function launchBrowser(t) {
  const executablePath = onPath("chromium", "chromium-browser");
  assert.ok(executablePath, "These tests need chromium on PATH: apt-get install chromium");
  const { chromium } = await import("playwright-core");
  let browser;
  t.after(() => browser?.close());
  browser = await chromium.launch({
    executablePath,
    // Debian starts it through a shell script, which needs the system's own tools.
    env: { HOME: sandbox(t).env.HOME, PATH: "/usr/bin:/bin" },
    args: [
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  return browser;
}

/** A page in a profile of its own. `faults` collects its script errors and what its policy had to block. */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  t.after(() => context.close());
  const page = Object.assign(await context.newPage(), { faults: [] });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && page.faults.push(message.text()));
  await page.goto(url);
  return page;
}

/** A design, many parts with a review for every four, and a gate. */
export function largePlan(size) {
  const tasks = [work("design")];
  for (let group = 1; tasks.length < size - 1; group++) {
    const parts = [1, 2, 3, 4].slice(0, size - 2 - tasks.length).map((part) => `part-${group}.${part}`);
    tasks.push(...parts.map((name) => work(name, { needs: ["TASK-design"] })));
    tasks.push(review(`review-${group}`, parts.length > 0 ? parts : ["design"]));
  }
  const reviews = tasks.filter(({ kind }) => kind).map(({ id }) => id.slice("TASK-".length));
  return [...tasks, gate("ship", reviews)];
}
