import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { atGate, onPath, PACKAGE, project, sandbox, work } from "../support/sandbox.js";

const source = (path) => tsImport(`../../lib/${path}.ts`, import.meta.url);

function textUnder(folder, isWanted) {
  return readdirSync(join(PACKAGE, folder), { withFileTypes: true })
    .filter(({ name }) => !["node_modules", "messages", "fixtures"].includes(name))
    .map((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return textUnder(path, isWanted);
      return isWanted.test(path) ? readFileSync(join(PACKAGE, path), "utf8") : "";
    })
    .join("\n");
}

test("every error code is named in a test", async () => {
  const { areas } = await source("messages/en/index");
  const codes = areas.flatMap(({ errors, phrases }) => Object.keys({ ...errors, ...phrases }));
  const named = new Set(textUnder("test", /\.js$/).match(/\b[A-Z][A-Z_\d]+\b/g));
  assert.deepEqual(
    codes.filter((code) => code === code.toUpperCase() && !named.has(code)),
    [],
  );
});

test("a mistyped command or option exits with 2, and a fault of ours with its stack", (t) => {
  const repo = project(t);
  const { error } = repo.exits(2, "statuss");
  assert.deepEqual([error.code, /status/.test(error.summary)], ["UNKNOWN_COMMAND", true]);
  assert.equal(repo.exits(2, "status", "--colour").error.code, "USAGE");

  repo.start([work("a")]);
  repo.write({ "../fault.cjs": 'require("node:zlib").deflateSync = () => null.length;' });
  const faulty = repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../fault.cjs")}` });
  assert.match(faulty.refused("UNEXPECTED", "pause").detail, /TypeError.*\n\s+at /);
  assert.equal(repo.team("status").state, "active");
});

test("an empty text and a number out of range are named with their place", (t) => {
  const repo = project(t);
  const { codes, detail } = repo.refused("INVALID_PLAN", "start", repo.plan([work("a", { goal: " ", timeout: 0 })]));
  assert.deepEqual(codes, ["EMPTY_VALUE", "BAD_VALUE"]);
  assert.match(detail, /goal.*\n.*timeout/);
});

test("front matter past its limit is refused", (t) => {
  const repo = project(t).write({ ".claude/agents/big.md": `---\nname: ${"x".repeat(70_000)}\n---\nA prompt.\n` });
  assert.deepEqual(repo.refused("INVALID_FILE", "validate").codes, ["FRONT_MATTER_TOO_LARGE"]);
});

test("a lock that a live process holds is given up on, and names the process", async (t) => {
  const { withLock } = await source("system/lock");
  const lock = sandbox(t).path("lock");
  const inner = () => withLock(lock, () => assert.fail("two holders"), 0);
  await assert.rejects(withLock(lock, inner), { code: "LOCK_BUSY", action: new RegExp(`ps -p ${process.pid}$`) });
});

test("no at a gate's prompt records nothing", (t) => {
  const repo = atGate(t);
  const { status, stdout } = repo.exec(onPath("script"), ["-qec", "team approve TASK-ship", "/dev/null"], {
    input: "n\n",
  });
  assert.deepEqual([status, /NOT_ANSWERED/.test(stdout)], [1, true], stdout);
  assert.equal(repo.states().ship, "waiting");
});
