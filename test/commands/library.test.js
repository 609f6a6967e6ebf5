import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "team-orchestrator";
import * as ui from "team-orchestrator/ui";
import { atGate, PACKAGE } from "../support/sandbox.js";

test("every function that the library's page lists is exported, and no other", () => {
  const table = readFileSync(join(PACKAGE, "docs/library.md"), "utf8").split("## Functions")[1].split("\n## ")[0];
  const listed = table
    .split("\n")
    .flatMap((row) => [...(row.split("|")[2] ?? "").matchAll(/`(\w+)`/g)].map(([, name]) => name));
  const exported = Object.keys({ ...library, ...ui }).filter((name) => /^[a-z]/.test(name));
  assert.deepEqual(listed.sort(), exported.sort());
});

test("a program can draw a run, report on it and serve its dashboard", async (t) => {
  const repo = atGate(t);
  const team = await library.openTeam({ cwd: repo.root, env: repo.env });
  assert.match(ui.svgOf(await library.graph(team)), /^<svg.*TASK-api/s);
  assert.match(await ui.htmlReport(team), /api\/a\.js/);
  const dashboard = await ui.serveDashboard(team);
  t.after(() => dashboard.close());
  assert.match(await (await fetch(dashboard.url)).text(), /<script/);
});
