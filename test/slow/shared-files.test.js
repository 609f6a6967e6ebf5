import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, started, work } from "../support/sandbox.js";

const manifest = (name, more) => `${JSON.stringify({ name, version: "1.0.0", ...more }, null, 2)}\n`;
const INSTALL = "npm install --package-lock-only --offline --no-audit --no-fund --no-update-notifier";

test("two parallel tasks each add a dependency to package.json and its lock file", async (t) => {
  const write = ["package.json", "package-lock.json"];
  const repo = started(
    t,
    [work("a", { write }), work("b", { write, checks: ["grep -q left package.json"] }), gate("ship", ["a", "b"])],
    {
      files: {
        "package.json": manifest("app"),
        "left/package.json": manifest("left"),
        "right/package.json": manifest("right"),
      },
      config: { shared: ["package.json", { path: "package-lock.json", regenerate: INSTALL }] },
    },
  );
  const [one, other] = [repo.claim("TASK-a"), repo.claim("TASK-b")];
  one.sh(`${INSTALL} ./left`);
  other.sh(`${INSTALL} ./right`);
  one.team("finish");
  other.team("finish");
  repo.approve("TASK-ship");
  assert.deepEqual(repo.team("land").kept, []);

  const dependencies = { left: "file:left", right: "file:right" };
  assert.equal(repo.read("package.json"), manifest("app", { dependencies }));
  assert.deepEqual(JSON.parse(repo.read("package-lock.json")).packages[""].dependencies, dependencies);
});

test("lines that several tasks add to a shared file at once are all kept", async (t) => {
  const names = ["a", "b", "c", "d"];
  const repo = started(t, [...names.map((name) => work(name, { write: ["list.txt"] })), gate("ship", names)], {
    files: { "list.txt": "first\n" },
    config: { shared: ["list.txt"] },
  });
  const agents = names.map((name) => repo.claim(`TASK-${name}`).write({ "list.txt": `first\n${name}\n` }));
  for (const { status, stderr } of await Promise.all(agents.map((agent) => agent.spawn("finish").ended)))
    assert.equal(status, 0, stderr);
  assert.deepEqual(repo.git("show", `${repo.branch}:list.txt`).split("\n").sort(), [...names, "first"]);
});

test("two different values for one key of a shared file are refused, not guessed", (t) => {
  const write = ["package.json"];
  const repo = started(t, [work("a", { write }), work("b", { write }), gate("ship", ["a", "b"])], {
    files: { "package.json": manifest("app") },
    config: { shared: write },
  });
  const [one, other] = ["a", "b"].map((name) =>
    repo.claim(`TASK-${name}`).write({ "package.json": manifest("app", { main: name }) }),
  );
  one.team("finish");
  assert.deepEqual(other.refused("HANDOFF_REFUSED", "finish").codes, ["PIN_CHANGED"]);
});
