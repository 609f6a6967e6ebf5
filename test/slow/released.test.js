// Runs that version 0.1.0 recorded (see test/fixtures/record.js). They are never recorded again.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, sandbox } from "../support/sandbox.js";

const CORPUS = join(PACKAGE, "test/fixtures/rules-1");
const index = JSON.parse(readFileSync(join(CORPUS, "index.json"), "utf8"));

function cloneOf(t, name) {
  const box = sandbox(t);
  box.git("clone", "-q", "--branch", "main", join(CORPUS, `${name}.bundle`), "app");
  const agent = `#!/bin/sh\nexec node '${join(PACKAGE, "test/support/sheet-agent.js")}' '${box.path("script.json")}'\n`;
  box.write({ "bin/sheet-agent": agent, "script.json": "{}" });
  const repo = box.at("app");
  repo.git("fetch", "-q", "origin", "refs/heads/team/*:refs/heads/team/*");
  return repo;
}

const rulesOf = (repo, run) => JSON.parse(repo.git("show", `main:.team-orchestrator/runs/${run}/run.json`)).rules;

test("merged, squashed, paused, cancelled and open runs verify, and every kind of event is among them", (t) => {
  const repo = cloneOf(t, "default");
  const verified = new Map(repo.team("verify").runs.map(({ run, mode, state }) => [run, `${mode} ${state}`]));
  assert.deepEqual(
    Object.fromEntries(Object.entries(index.default).map(([name, { run }]) => [name, verified.get(run)])),
    {
      merged: "history complete",
      squashed: "history complete",
      recordsOnly: "records complete",
      cancelled: "history cancelled",
      conflicted: "history active",
      paused: "history paused",
      claimed: "history active",
      complete: "history complete",
    },
  );
  const { merged, squashed, recordsOnly } = index.default;
  for (const { run } of [merged, squashed, recordsOnly]) assert.equal(repo.team("status", "--run", run).landed, true);
  assert.equal(repo.team("why", "api/a.js").approvals.at(-1).summary, "Ship it");
  assert.match(repo.sh(`team report --format markdown --run ${merged.run}`), /Use every kind of event/);

  const events = repo.git("log", "-p", "-m", "--branches", "--format=", "--", ".team-orchestrator/runs/*/event.json");
  assert.equal(
    [...new Set(Array.from(events.matchAll(/^\+ {2}"type": "(\w+)"/gm), ([, type]) => type))].sort().join(" "),
    "allow approve cancel claim complete gate handoff pause reject release replan resume start sync",
  );
});

test("the open runs are finished and landed under their own rules", (t) => {
  const repo = cloneOf(t, "default");
  const { conflicted, paused, claimed, complete } = index.default;
  const deliver = ({ run }, task, files, ...flags) =>
    repo
      .claim(task, "--run", run)
      .write(files)
      .team("finish", ...flags);

  const resolver = repo.team("next", "--run", conflicted.run).tasks[0].id;
  const aside = repo.git("ls-tree", "--name-only", `team/run/${conflicted.run}`, "clash/").match(/.*~.*/)[0];
  deliver(conflicted, resolver, { "clash/file": "both\n", [aside]: null });
  const { pins } = repo.team("status", "--run", conflicted.run).tasks.find(({ id }) => id === "TASK-ship");
  repo.approve("TASK-ship", "--run", conflicted.run, "--pins", pins);

  // Under rules 1 a scope is widened for one open attempt, and for no task that is blocked.
  repo.refused("NOT_CLAIMED", "allow", "TASK-asks", "more.txt", "--run", paused.run);
  repo.team("resume", "--answer", "Blue", "--run", paused.run);
  deliver(paused, "TASK-asks", { "asks/colour": "blue\n" });

  repo.git("worktree", "add", "-q", "--detach", "../held", `team/run/${claimed.run}`);
  const work = repo.at("../held").commit({ "held/file": "one\n", "granted.txt": "two\n" });
  repo.team("finish", "TASK-held", "--token", claimed.token, "--from", work, "--run", claimed.run);
  deliver(claimed, "TASK-look", {}, "--verdict", "pass");

  for (const { run } of [conflicted, paused, claimed, complete]) {
    repo.team("land", "--run", run);
    assert.equal(rulesOf(repo, run), 1);
  }
  assert.deepEqual(
    ["clash/file", "asks/colour", "granted.txt", "ready/file"].map((path) => repo.read(path)),
    ["both\n", "blue\n", "two\n", "one\n"],
  );
  assert.equal(repo.team("verify").runs.filter(({ state }) => state === "complete").length, 7);
});

for (const template of ["delivery", "review", "writing"]) {
  test(`a project of the released ${template} template verifies, and its open run lands`, (t) => {
    const repo = cloneOf(t, template);
    const { merged, open } = index[template];
    repo.team("validate");
    const { state } = JSON.parse(repo.exec("team", ["run", "--run", open.run, "--json"]).stdout);
    assert.equal(state, template === "writing" ? "waiting" : "complete");
    if (state === "waiting") repo.approve("TASK-author");
    repo.team("land", "--run", open.run);
    assert.equal(rulesOf(repo, open.run), 1);
    const landed = repo.team("verify").runs.filter(({ mode, landing }) => mode === "history" && landing);
    assert.deepEqual(landed.map(({ run }) => run).sort(), [merged.run, open.run].sort());
  });
}

test("every evidence file verifies", (t) => {
  const box = sandbox(t);
  const files = readdirSync(CORPUS).filter((name) => name.endsWith(".evidence"));
  assert.equal(files.length, 6);
  for (const name of files) {
    const [project, label] = name.split(/[-.]/);
    assert.equal(box.team("verify", join(CORPUS, name)).runs[0].run, index[project][label].run);
  }
});
