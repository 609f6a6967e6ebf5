// Times the review screen on a gate of 500 files and 50,000 changed lines: `node bench/review.js`.
import { loadavg } from "node:os";
import { test } from "node:test";
import { inChromium, largeGate } from "../test/support/dashboard.js";

const FRAMES = 200;

/** From the click until a frame with coloured lines has been drawn. */
async function openReview() {
  const start = performance.now();
  document.querySelector(".gate a").click();
  while (!document.querySelector(".line")) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return `${Math.round(performance.now() - start)} ms`;
}

async function scroll([frames, pixels]) {
  const times = [];
  while (times.length < frames) {
    const start = performance.now();
    document.querySelector(".files").scrollTop += pixels;
    await new Promise(requestAnimationFrame);
    times.push(Math.round(performance.now() - start));
  }
  times.sort((one, other) => one - other);
  return `a frame takes ${times[frames / 2]} ms (median), ${times[frames * 0.95]} ms (95th percentile)`;
}

test("the review screen's speed", async (t) => {
  const page = await (await inChromium(t)).open(t, largeGate(t));
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  const measure = async (name, work, input) => {
    const before = await busyMs();
    const result = await page.evaluate(work, input);
    const busy = Math.round((await busyMs()) - before);
    console.log(`${name}: ${result}; ${busy} ms of the page's CPU time; load ${loadavg()[0].toFixed(1)}`);
  };
  for (const round of [1, 2, 3]) {
    if (round > 1) await page.goBack();
    await page.locator(".gate .tally").waitFor();
    await measure(`Opening ${round}`, openReview);
  }
  for (const pixels of [60, 400]) await measure(`${FRAMES} frames of ${pixels} px`, scroll, [FRAMES, pixels]);
});
