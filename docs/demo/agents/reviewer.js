// The verdict comes from running the code under review against a clock that this script moves.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { createApp } = await import(pathToFileURL("lib/app.js"));
const { createLimiter } = await import(pathToFileURL("lib/limiter.js"));

let time = 0;
const app = createApp({ allows: createLimiter({ limit: 3, windowMs: 60_000, now: () => time }) });
const request = () => app({ user: "a" }).status;
const issues = [];

const burst = [request(), request(), request(), request()].join();
if (burst !== "200,200,200,429")
  issues.push({ message: `Four quick requests got ${burst}`, path: "lib/app.js", task: "TASK-app" });

time += 60_000;
const later = request();
if (later !== 200)
  issues.push({
    message: `A minute later the user still gets ${later}: the count never resets`,
    path: "lib/limiter.js",
    task: "TASK-limiter",
  });

const result =
  issues.length > 0
    ? { verdict: "rework", summary: issues[0].message, issues }
    : { verdict: "pass", summary: "limits a burst and recovers a minute later" };
writeFileSync(process.env.TEAM_RESULT, JSON.stringify(result));
