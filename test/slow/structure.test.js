// The checks that keep the source in shape must be able to fail.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, sandbox } from "../support/sandbox.js";

const tool = (name, args, cwd = PACKAGE) =>
  spawnSync(join(PACKAGE, "node_modules/.bin", name), args, { cwd, encoding: "utf8" });

test("the layer check names an upward import of any form, a cycle, an impure rule and a stray folder", (t) => {
  const box = sandbox(t).write({
    "lib/git/value.ts": 'import { a } from "../commands/a.ts";',
    "lib/git/type.ts": 'import type { A } from "../clone/a.ts";',
    "lib/git/lazy.ts": 'export const load = () => import("../cli/a.ts");',
    "lib/ui/sideways.ts": 'export * from "../mcp/a.ts";',
    "lib/commands/one.ts": 'import "./two.ts"; import "../git/value.ts";',
    "lib/commands/two.ts": 'export { a } from "./one.ts";',
    "lib/protocol/impure.ts": 'import "node:fs";',
    "lib/misc/a.ts": "",
  });
  const { status, stderr } = tool("tsx", ["lib/build/layers.ts", box.path("lib")]);
  assert.equal(status, 1);
  assert.deepEqual(stderr.trim().split("\n").slice(0, -1), [
    "git/lazy.ts imports cli/a.ts, which is not below it",
    "git/type.ts imports clone/a.ts, which is not below it",
    "git/value.ts imports commands/a.ts, which is not below it",
    "misc/a.ts is in no layer",
    "protocol/impure.ts imports node:fs",
    "ui/sideways.ts imports mcp/a.ts, which is not below it",
    "cycle: commands/one.ts -> commands/two.ts -> commands/one.ts",
  ]);
});

test("an event kind that is in the schema and not in the table fails the type check", (t) => {
  const box = sandbox(t);
  for (const name of ["lib", "schemas", "package.json", "tsconfig.json"])
    cpSync(join(PACKAGE, name), box.path(name), { recursive: true });
  symlinkSync(join(PACKAGE, "node_modules"), box.path("node_modules"));
  const schema = JSON.parse(box.read("schemas/event.schema.json"));
  schema.$defs.WaveEvent = structuredClone(schema.$defs.CancelEvent);
  schema.$defs.WaveEvent.properties.type.const = "wave";
  schema.oneOf.push({ $ref: "#/$defs/WaveEvent" });
  box.write({ "schemas/event.schema.json": JSON.stringify(schema) });
  assert.equal(tool("tsx", ["lib/build/build.ts"], box.root).status, 0);
  const { status, stdout } = tool("tsc", ["--pretty", "false"], box.root);
  assert.notEqual(status, 0);
  assert.match(stdout, /event-kinds\.ts.*Property 'wave' is missing/);
});
