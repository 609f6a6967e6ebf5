// A running `team ui`, and a real Chromium that talks to nothing else.

import assert from "node:assert/strict";
import { relative } from "node:path";
import { gate, onPath, review, sandbox, started, until, work } from "./sandbox.js";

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

/** Runs a suite's tests in one Chromium. `open` serves a repository's dashboard, and goes to `place` in it. */
export async function inChromium(suite) {
  const browser = await launchBrowser(suite);
  const open = async (t, repo, place = "", options = {}) => {
    const page = await openPage(t, browser, `${(await dashboard(t, repo)).url}${place}`, options);
    t.after(() => assert.deepEqual(page.faults, []));
    return page;
  };
  return { browser, open, openGate: (t, repo, name = "ship") => open(t, repo, `#/${repo.id}/review/TASK-${name}`) };
}

export const node = (page, name, state) =>
  page.locator(`.graph [data-task="TASK-${name}"]${state ? `[data-state="${state}"]` : ""}`);
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const shows = (scope, text) => scope.getByText(text).first().waitFor();
/** The row of a diff that holds this text, with its sign. */
export const line = (scope, text) => scope.locator(".line", { hasText: text }).first();

/** Presses Approve or Reject, and confirms. */
export async function answer(page, verdict) {
  await button(page, verdict).click();
  await button(page, `Yes, ${verdict.toLowerCase()}`).click();
}

export async function comment(page, text, words) {
  await line(page, text).getByRole("button").click();
  await page.getByLabel("Comment on this place").fill(words);
  await page.keyboard.press("Control+Enter");
}

export function lastEvent(repo, type) {
  const { commit } = repo.team("log", "--run", repo.id).events.findLast(({ event }) => event === type);
  return JSON.parse(repo.git("show", `${commit}:.team-orchestrator/runs/${repo.id}/event.json`));
}

/** A run whose gate, TASK-ship, waits on TASK-api and its review. */
export function reviewedAtGate(t) {
  const repo = started(t, [work("api"), review("check", ["api"]), gate("ship", ["check"])]);
  deliverReviewed(repo, "first version");
  return repo;
}

/** Like `repo.deliver`, for a result that the options of `team finish` cannot give. */
export function deliverResult(repo, task, result, files = {}) {
  const attempt = repo.claim(task, "--run", repo.id);
  attempt.write({ ...files, [relative(attempt.root, attempt.claim.result)]: JSON.stringify(result) }).team("finish");
}

export function deliverReviewed(repo, text) {
  repo.deliver("TASK-api", { "api/a.js": `${text}\n` });
  repo.deliver("TASK-check", {}, "--verdict", "pass", "--summary", `Read the ${text}`);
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

/** A run whose gate, TASK-ship, pins 500 files with 25,000 lines removed and 25,000 added. */
export function largeGate(t) {
  const files = (version) =>
    Object.fromEntries(
      Array.from({ length: 500 }, (_, file) => [
        `api/area${Math.floor(file / 25)}/part${file}.ts`,
        Array.from(
          { length: 50 },
          (_, row) => `export const row${row}: Row = part${file}(${row}, ${version}); // "kept"\n`,
        ).join(""),
      ]),
    );
  const repo = started(t, [work("api"), gate("ship", ["api"])], { files: files(1) });
  repo.deliver("TASK-api", files(2));
  return repo;
}
