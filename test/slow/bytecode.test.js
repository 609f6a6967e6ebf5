// A build whose bytecode is missing or refused still works, so only a test would notice.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, started, work } from "../support/sandbox.js";

const WATCHER = `
  const vm = require("vm"), fs = require("fs");
  vm.Script = class extends vm.Script {
    constructor(source, options) {
      super(source, options);
      fs.appendFileSync(process.env.SEEN, (this.cachedDataRejected ?? "none") + " " + (options.cachedData?.length ?? 0) + "\\n");
    }
  };`;

function bytecodeOf(folder, watcher, ...args) {
  const seen = folder.path(`../seen-${args[0]}`);
  folder.at(".", { SEEN: seen, NODE_OPTIONS: `--require ${watcher}` }).exec("team", args);
  const rows = folder
    .read(`../seen-${args[0]}`)
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  assert.deepEqual([...new Set(rows.map(([rejected]) => rejected))], ["false"], args.join(" "));
  return rows.reduce((sum, [, size]) => sum + Number(size), 0);
}

test("everyday commands start from the bytecode that they ran at the build, and others from the whole", (t) => {
  const repo = started(t, [work("a"), gate("ship", ["a"])]).write({ "../watch.cjs": WATCHER });
  const watcher = repo.path("../watch.cjs");
  const run = ["--run", repo.id];
  for (const args of [["next"], ["status"], ["log"], ["claim", "--help"], ["finish", "--help"]]) {
    // With an option first, the launcher does not know the command.
    assert.ok(bytecodeOf(repo, watcher, ...args, ...run) < bytecodeOf(repo, watcher, ...run, ...args), args[0]);
    repo.write({ "../seen---run": null });
  }
});
