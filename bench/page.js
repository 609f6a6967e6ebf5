// How long the dashboard takes to load a run, and to show an event. Needs chromium on PATH.
// Usage: node bench/page.js [TASKS...]
import { setTimeout as sleep } from "node:timers/promises";
import { claim, dispatch, openTeam, release } from "team-orchestrator";
import { dashboard, largePlan, launchBrowser, openPage } from "../test/support/dashboard.js";
import { started } from "../test/support/sandbox.js";

const LOADS = 5;
const EVENTS = 20;

const cleanups = [];
const owner = { after: (cleanup) => cleanups.push(cleanup) };

function describe(times) {
  const sorted = times.toSorted((one, other) => one - other).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`;
}

/** In the page: the time of the first frame drawn with an element that matches. */
function timeOfFrameWith(selector) {
  return new Promise((resolve) => {
    const look = () =>
      requestAnimationFrame(() => (document.querySelector(selector) ? setTimeout(() => resolve(Date.now())) : look()));
    look();
  });
}

async function measure(browser, size) {
  // All is done but the last review and the gate, so the timeline is full.
  const tasks = largePlan(size);
  const task = tasks.at(-2).id;
  const verdict = `echo '{"summary":"Fine","verdict":"pass"}' > "$TEAM_RESULT"`;
  for (const each of tasks.slice(0, -2)) Object.assign(each, each.kind ? { run: verdict } : { run: "true", write: [] });
  const repo = started(owner, tasks);
  // Housekeeping in the background would be measured too.
  repo.git("config", "gc.auto", "0");
  const team = await openTeam({ cwd: repo.root, env: repo.env });
  await dispatch(team);
  repo.git("repack", "-adq");

  const { url } = await dashboard(owner, repo);
  const page = await openPage(owner, browser, "about:blank");
  const loads = [];
  for (let round = 0; round < LOADS; round++) {
    await page.goto("about:blank");
    const began = Date.now();
    await page.goto(url);
    loads.push((await page.evaluate(timeOfFrameWith, ".graph .node")) - began);
  }
  const delays = [];
  for (let round = 0; round < EVENTS; round++) {
    const isClaim = round % 2 === 0;
    const shown = page.evaluate(
      timeOfFrameWith,
      `[data-task="${task}"][data-state="${isClaim ? "claimed" : "ready"}"]`,
    );
    await sleep(150);
    await (isClaim ? claim : release)(team, { task });
    // An event is stamped before it is written, so this includes writing it.
    const { time } = JSON.parse(repo.git("show", `${repo.branch}:.team-orchestrator/runs/${repo.id}/event.json`));
    delays.push((await shown) - Date.parse(time));
  }
  console.log(`${size} tasks: load ${describe(loads)}; event to page ${describe(delays)}`);
  await page.close();
}

try {
  const browser = await launchBrowser(owner);
  for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [6, 1000])
    await measure(browser, size);
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}
