// A reviewer that objects to each line with BUG in its pinned files, and a verifier that looks whether the line is gone.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const { TEAM_HANDOFF, TEAM_RESULT, CALLS, MEET, FAILS, SLOW, SILENT_VERIFIER } = process.env;
const sheet = readFileSync(TEAM_HANDOFF, "utf8");
const field = (key) => JSON.parse(new RegExp(`^${key}: (.*)`, "m").exec(sheet)[1]);
const role = field("role");
const paths = field("pins").map(({ path }) => path);
const linesOf = (path) => (existsSync(path) ? readFileSync(path, "utf8").split("\n") : []);
appendFileSync(CALLS, `${role} ${paths.join(",")}\n`);

if (MEET) writeFileSync(join(MEET, role), "");
while (MEET && readdirSync(MEET).length < 2) await sleep(20);
if (role === SLOW) await sleep(1500);
if (role === FAILS) process.exit(1);

let issues = paths.flatMap((path) =>
  linesOf(path).flatMap((text, index) => (text.includes("BUG") ? { message: text, path, line: index + 1 } : [])),
);
const facts = {};
if (role === "verifier") {
  issues = [];
  for (const [, id, path, text] of SILENT_VERIFIER ? [] : sheet.matchAll(/^- (ISSUE-\S+) at (.+?):\d+: (.*)/gm)) {
    facts[id] = linesOf(path).includes(text) ? "open" : "fixed";
    if (facts[id] === "open") issues.push({ message: `${id} is still there` });
  }
}
writeFileSync(
  TEAM_RESULT,
  JSON.stringify({ summary: "Read it", verdict: issues.length ? "rework" : "pass", issues, facts }),
);
