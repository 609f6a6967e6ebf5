// An agent that knows nothing but its sheet. As a command host it takes a JSON file of departures by "TASK.attempt".
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { until } from "./sandbox.js";

/** The documents and results that a sheet shows, with text put in place of each hint. */
export function answerTo(sheet) {
  const [result, blocked] = Array.from(sheet.matchAll(/^ {4}(\{"summary".*)$/gm), ([, json]) => JSON.parse(json));
  const outputs = /These must exist when you finish:\n\n((?:- .*\n)+)/.exec(sheet)?.[1].matchAll(/`(.*)`/g) ?? [];
  const files = Object.fromEntries(Array.from(outputs, ([, path]) => [path, "Some text.\n"]));
  const skeletons = {};
  for (const [, path, block] of sheet.matchAll(/^`(.*)` needs this.*\n\n((?: {4}.*\n|\n)+)/gm)) {
    skeletons[path] = block.replace(/^ {4}/gm, "");
    files[path] = skeletons[path].replace(/<!--.*-->/g, (hint) => /one of: ([^,]+)/.exec(hint)?.[1] ?? "Some text.");
  }
  const criteria = result.criteria?.map((each) => ({ ...each, met: true }));
  const passing = result.verdict ? { ...result, verdict: "pass", issues: undefined, criteria } : result;
  return { example: result, result: passing, blocked, files, skeletons };
}

if (process.argv[1] === import.meta.filename) {
  const { TEAM_TASK, TEAM_ATTEMPT, TEAM_HANDOFF, TEAM_RESULT } = process.env;
  const scripts = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const script = scripts[`${TEAM_TASK}.${TEAM_ATTEMPT}`] ?? scripts[TEAM_TASK.replace(/-\d+$/, "")] ?? {};
  if (script.meets) {
    // It waits until so many agents are at work, which proves that they run at once.
    const [name, count] = script.meets;
    const room = `${process.argv[2]}.${name}`;
    mkdirSync(`${room}/${TEAM_TASK}`, { recursive: true });
    await until(() => readdirSync(room).length === count);
  }
  const { result, blocked, files } = answerTo(readFileSync(TEAM_HANDOFF, "utf8"));
  const written = {
    ...(script.blocked ? {} : files),
    ...script.files,
    [TEAM_RESULT]: JSON.stringify({ ...(script.blocked ? blocked : result), ...script.result }),
  };
  for (const [path, text] of Object.entries(written)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, script.verdict ? text.replace(/^go$/m, script.verdict) : text);
  }
}
