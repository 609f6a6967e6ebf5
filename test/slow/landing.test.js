// What a landing does to the user's branch, and what the user may do to it afterwards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { guardedServer, refusedPush } from "../support/forgery.js";
import { completeRun, freshClone, recordPath, reviewed, withColleague } from "../support/landing.js";
import { gate, project } from "../support/sandbox.js";

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n";
const LIBRARY = {
  "src/lib.sh": "greet() { :; }\n",
  "src/use-1.sh": ". ./src/lib.sh; greet\n",
  "check.sh": 'echo ran >> "$HOME/checks"; for use in src/use-*.sh; do sh "$use" || exit 1; done\n',
};
const CHECKED = { checks: ["sh check.sh"] };
const RENAME = "sed -i.old s/greet/hello/ src/*.sh; rm src/*.old";
const USE = "cp src/use-1.sh src/use-2.sh";

const head = (repo) => repo.git("rev-parse", "HEAD");
const checksRun = (repo) => repo.sh('cat "$HOME/checks"').split("\n").length;
const parentCount = (repo) => repo.git("log", "-1", "--format=%P").split(" ").length;

test("of two runs that break each other the second is refused, and mends the failure", (t) => {
  const repo = project(t, { files: LIBRARY });
  const first = completeRun(repo, "Rename greet", RENAME, CHECKED);
  const second = completeRun(repo, "Greet twice", USE, CHECKED);
  const before = checksRun(repo);
  repo.team("land", "--run", first);
  assert.equal(checksRun(repo), before, "these files were checked when the run completed");

  const green = head(repo);
  const refusal = repo.refused("LAND_CHECKS_FAILED", "land", "--run", second);
  assert.match(refusal.detail, /greet.* not found/);
  assert.equal(head(repo), green);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.equal(repo.states("--run", second).code, "ready");
  repo.paste(refusal);
  assert.equal(repo.read("src/use-2.sh"), ". ./src/lib.sh; hello\n");
  const sheet = repo.git("show", `${repo.branch}:.team-orchestrator/runs/${second}/handoffs/TASK-code.2.md`);
  assert.match(repo.sh(/git log -p [\w.]+/.exec(sheet)[0]), /^\+hello\(\)/m);
  assert.deepEqual(
    repo.team("verify").runs.map(({ mode }) => mode),
    ["history", "history"],
  );
});

test("a run answers to the checks of one that landed meanwhile, unless they failed before or are left out", (t) => {
  const repo = project(t, { files: LIBRARY });
  const first = completeRun(repo, "Rename greet", RENAME, CHECKED);
  const [second, third, fourth] = ["2", "3", "4"].map((n) =>
    completeRun(repo, `Use ${n}`, `cp src/use-1.sh src/use-${n}.sh`),
  );
  repo.team("land", "--run", first);
  repo.refused("LAND_CHECKS_FAILED", "land", "--run", second);
  assert.deepEqual(repo.team("land", "--run", third, "--skip-check", "sh check.sh").checks.passed, []);
  assert.deepEqual(repo.team("land", "--run", fourth).checks.failingBefore, ["sh check.sh"]);
});

test("the checks run again if the branch moves under them, and never twice on the same files", (t) => {
  const repo = project(t, { files: LIBRARY });
  const commitOnce = `test ! -e "$HOME/move" || { rm "$HOME/move"; cd ${repo.root}; echo 1 > moved; git add moved; git commit -qm moved; }`;
  completeRun(repo, "Greet twice", USE, { checks: ["sh check.sh", commitOnce] });
  repo.commit({ NEWS: "1\n" });
  repo.sh('touch "$HOME/move"');
  const before = checksRun(repo);
  repo.write({ "src/use-2.sh": "mine\n" });
  const blocked = repo.refused("LAND_BLOCKED", "land");
  assert.equal(checksRun(repo), before + 2);
  assert.equal(repo.read("src/use-2.sh"), "mine\n");
  repo.write({ "src/use-2.sh": null }).paste(blocked);
  assert.equal(checksRun(repo), before + 2);
  assert.equal(repo.git("log", "-1", "--format=%s", "HEAD^"), "moved");
});

for (const style of ["merge", "squash"]) {
  test(`a ${style} leaves one record, from which any clone can tell the run's story`, (t) => {
    const repo = project(t, { config: { landing: { style } } });
    const base = head(repo);
    const run = repo.start([...reviewed("echo new > src/a"), gate("ship", ["look"])]);
    repo.exits(3, "run");
    const { tip } = repo.approve("TASK-ship");
    const { commit } = repo.team("land");
    assert.equal(repo.git("diff", "--name-only", base), `${recordPath(run)}\nsrc/a`);
    assert.equal(parentCount(repo), style === "merge" ? 2 : 1);
    const record = JSON.parse(repo.read(recordPath(run)));
    assert.deepEqual(
      [record.goal, record.tip, record.verdicts[0].covers, record.approvals[0].summary, record.pins[0].path],
      ["Test the thing", tip, ["src/a"], "Ship it", "src/a"],
    );

    repo.commit({ [recordPath(run)]: JSON.stringify(record, null, "\t") }, "style: reformat");
    const clone = freshClone(repo);
    const [report] = clone.team("verify").runs;
    assert.deepEqual([report.mode, report.landing], [style === "merge" ? "history" : "records", commit]);
    assert.equal(clone.team("status").landed, true);
    assert.deepEqual(clone.states(), repo.states());
    assert.match(clone.sh("team why src/a"), /TASK-code.*TASK-look.*TASK-ship/s);
    const acts = clone.events().filter((event) => /^(handoff|approve)/.test(event));
    assert.deepEqual(acts, ["handoff TASK-code", "handoff TASK-look", "approve TASK-ship"]);
  });

  test(`a reverted ${style} ends the run, and the same plan starts another`, (t) => {
    const repo = project(t, { config: { landing: { style } } });
    const run = completeRun(repo, "Add a", "echo new > src/a");
    repo.team("land");
    repo.git("revert", "--no-edit", "-m", "1", "HEAD");
    const { state, landed, next } = repo.team("status", "--run", run);
    assert.deepEqual([state, landed, next], ["reverted", false, undefined]);
    repo.paste(repo.refused("RUN_REVERTED", "land", "--run", run));
    repo.refused("RUN_REVERTED", "sync", "--run", run);
    assert.deepEqual(repo.team("run", "--all", "--land").runs, []);
    assert.equal(freshClone(repo).team("status", "--run", run).state, "reverted");

    assert.notEqual(completeRun(repo, "Add a", "echo new > src/a"), run);
    repo.team("land");
    assert.equal(repo.read("src/a"), "new\n");
    repo.team("verify");
  });
}

test("the landing commit takes -m, and goes through the project's message hooks", (t) => {
  const repo = project(t, { config: { landing: { signOff: true } } });
  const base = head(repo);
  const run = completeRun(repo, "Add a", "echo new > src/a");
  repo.git("config", "core.hooksPath", repo.path("../hooks"));
  repo.write({
    "../hooks/prepare-commit-msg": '#!/bin/sh\ngit interpret-trailers --in-place --trailer "Change-Id: I1" "$1"\n',
    "../hooks/commit-msg": '#!/bin/sh\ngrep -q "APP-[0-9]" "$1" || { echo Name a ticket; exit 1; }\n',
  });
  assert.match(repo.refused("LAND_MESSAGE_REFUSED", "land").detail, /Name a ticket/);
  assert.equal(head(repo), base);
  repo.exits(2, "land", "-m", " ");
  repo.team("land", "-m", "feat: add a", "-m", "For APP-7.");
  assert.equal(
    repo.git("log", "-1", "--format=%B"),
    `feat: add a\n\nFor APP-7.\n\nTeam-Run: ${run}\nSigned-off-by: Test User <user@example.com>\nChange-Id: I1`,
  );
  assert.equal(repo.git("rev-list", "--invert-grep", "--grep=^Signed-off-by: Test User", `${base}..`), "");
});

test("a run that synced can be pulled with a rebase, and the server takes the push", (t) => {
  const repo = project(t);
  guardedServer(repo);
  const colleague = withColleague(repo);
  completeRun(repo, "Add a", "echo new > src/a");
  repo.commit({ NEWS: "1\n" });
  repo.team("sync");
  colleague.commit({ THEIRS: "1\n" });
  colleague.git("push", "-q");
  repo.git("fetch", "-q");
  assert.match(repo.exec("team", ["land"]).stderr, /have not pulled: 1.*UPSTREAM_AHEAD/);
  repo.git("pull", "-q", "--rebase");
  repo.git("push", "-q");
  assert.equal(repo.git("ls-files", ".team-orchestrator/runs"), "");
  colleague.git("pull", "-q");
  for (const clone of [repo, colleague]) {
    assert.equal(clone.team("status").landed, true);
    assert.equal(clone.team("verify").runs.at(-1).changedSince, undefined);
  }
});

test("a rebase that changes a reviewed file is reported, and only the server refuses it, with a way on", (t) => {
  const repo = project(t, { files: { "src/a": LINES } });
  guardedServer(repo);
  const colleague = withColleague(repo);
  completeRun(repo, "Shout one", "sed -i.old s/one/ONE/ src/a; rm src/a.old");
  repo.team("land");
  repo.commit({ LATER: "1\n" }, "later");
  colleague.commit({ "src/a": LINES.replace("eight", "EIGHT") });
  colleague.git("push", "-q");
  repo.git("pull", "-q", "--rebase");
  assert.deepEqual(repo.team("verify").runs.at(-1).changedSince, ["src/a"]);
  repo.git("push", "-q", "origin", "main:mine");

  const said = refusedPush(repo, "main");
  assert.match(said, /PIN_LAPSED/);
  repo.paste({ action: /hint.*/.exec(said)[0].trim() });
  repo.git("push", "-q");
  assert.match(repo.read("src/a"), /^ONE.*EIGHT\n$/s);
  assert.ok(repo.has("LATER"));
  assert.equal(repo.team("verify").runs.at(-1).changedSince, undefined);
});

test("where a pull rebases, a run that resolved a conflict lands as one commit", (t) => {
  const repo = project(t, { files: { "src/a": "old\n" } });
  repo.sh("git init -q --bare ../origin.git && git remote add origin ../origin.git && git config pull.rebase true");
  completeRun(repo, "Change a", "echo ours > src/a");
  repo.commit({ "src/a": "theirs\n" });
  const colleague = withColleague(repo);
  repo.deliver(repo.team("sync").tasks.find(({ state }) => state === "ready").id, { "src/a": "both\n" });
  repo.team("run");
  assert.equal(repo.team("land").squashedFor, "pull-rebase");
  colleague.commit({ THEIRS: "1\n" });
  colleague.git("push", "-q");
  repo.sh("git pull -q && git push -q");
  assert.equal(repo.read("src/a"), "both\n");
});

for (const [name, rewrite] of [
  ["squashed out", "git reset -q --soft HEAD~2 && git commit -qm feature"],
  ["reset away", "git reset -q --hard HEAD~2"],
]) {
  test(`commits that were ${name} of the base never return`, (t) => {
    const repo = project(t);
    repo.sh("git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main");
    repo.commit({ "secret.env": "KEY=hunter2\n" });
    repo.commit({ "secret.env": null, FEATURE: "1\n" });
    completeRun(repo, "Add a", "echo new > src/a");
    repo.sh(rewrite);
    const hasFeature = repo.has("FEATURE");
    repo.paste(repo.refused("BASE_DIVERGED", "land"));
    repo.paste(repo.refused("HOLDS_DROPPED_COMMITS", "land", "--push"));
    assert.equal(repo.team("land").squashedFor, "dropped-commits");
    assert.deepEqual([repo.has("src/a"), repo.has("FEATURE")], [true, hasFeature]);
    assert.doesNotMatch(repo.git("log", "-p", "main", "--remotes"), /hunter2/);
    repo.team("verify");
    freshClone(repo).team("verify");
  });
}

test("a base that was renamed, deleted or robbed of the project has a way on", (t) => {
  const repo = project(t);
  repo.git("branch", "old", "HEAD~");
  const [first, second, third] = ["a", "b", "c"].map((name) =>
    completeRun(repo, `Add ${name}`, `echo 1 > src/${name}`),
  );
  repo.sh("git branch -m main trunk && git switch -q old");
  repo.paste(repo.refused("WRONG_BRANCH", "land", "--run", first));
  assert.equal(repo.team("land", "--run", first).branch, "trunk");

  repo.sh("git switch -q old && git branch -qD trunk");
  repo.paste(repo.refused("BASE_GONE", "land", "--run", second));
  assert.equal(repo.team("land", "--run", second).branch, "main");

  repo.git("reset", "-q", "--hard", "old");
  repo.paste(repo.refused("PROJECT_DROPPED", "sync", "--run", third));
  repo.team("run", "--land", "--run", third);
  assert.equal(repo.git("ls-files", "src", ".team-orchestrator/landed"), `${recordPath(third)}\nsrc/c`);
  freshClone(repo).team("verify");
});

test("a landing that cannot write a file leaves the checkout as it was", (t) => {
  const repo = project(t, { files: { "src/a": "old\n", "src/big": "old\n", NOTES: "1\n" } });
  completeRun(repo, "Grow", "echo new | tee src/a src/added; seq 500000 > src/big");
  repo.write({ NOTES: "mine\n" });
  const before = head(repo);
  assert.equal(repo.exec("sh", ["-c", "ulimit -f 1024; team land"]).status, 1);
  assert.deepEqual([head(repo), repo.git("status", "--porcelain")], [before, " M NOTES"]);
  repo.team("land");
  assert.deepEqual([repo.git("status", "--porcelain"), repo.sh("tail -1 src/big")], [" M NOTES", "500000"]);
});

test("no local setting changes a merge, so every clone verifies it", (t) => {
  const repo = project(t, { files: { "src/old/a": LINES, "src/old/b": "b\n" } });
  repo.git("config", "merge.directoryRenames", "false");
  repo.team("run", repo.plan(reviewed("echo new > src/old/c").slice(0, 1)));
  repo.sh("git mv src/old src/new && git commit -qm move");
  repo.paste(repo.refused("LAND_CONFLICT", "land"));
  repo.deliver(repo.team("status").tasks.find(({ state }) => state === "ready").id, {}, "--summary", "It has moved");
  repo.team("land");
  assert.equal(repo.read("src/new/c"), "new\n");
  assert.deepEqual(freshClone(repo).team("verify"), repo.team("verify", "main"));
});

test("a run that changes while its landing is checked is not landed", (t) => {
  const repo = project(t);
  const syncOnce = `test ! -e "$HOME/sync" || { rm "$HOME/sync"; cd ${repo.root}; env -i PATH="$PATH" HOME="$HOME" team sync; }`;
  completeRun(repo, "Add a", "echo new > src/a", { checks: [syncOnce] });
  const before = repo.commit({ NEWS: "1\n" });
  repo.sh('touch "$HOME/sync"');
  const refusal = repo.refused("RUN_MOVED_ON", "land");
  assert.equal(head(repo), before);
  repo.paste(refusal);
  assert.ok(repo.has("src/a"));
});

test("a run whose sync set a file aside for a folder can be exported", (t) => {
  const repo = project(t, { files: { "src/thing": "old\n" } });
  const run = completeRun(repo, "Change the thing", "echo new > src/thing");
  repo.sh("git rm -q src/thing");
  repo.write({ "src/thing/part": "1\n" }).sh("git add -A && git commit -qm folder");
  const { tasks, conflicts } = repo.team("sync");
  const setAside = conflicts.find((path) => path.includes("~"));
  repo.deliver(tasks.find(({ state }) => state === "ready").id, { [setAside]: null, "src/thing/more": "new\n" });
  repo.team("run");
  assert.equal(repo.team("verify", repo.team("export").file).runs[0].run, run);
});

test("thousands of changed folders are verified and landed in a small heap", (t) => {
  const repo = project(t);
  const write = 'for (let n = 0; n < 1500; n++) { fs.mkdirSync("src/" + n); fs.writeFileSync("src/" + n + "/f", "1") }';
  completeRun(repo, "Add many", `node -e '${write}'`);
  const small = repo.at(".", { NODE_OPTIONS: "--max-old-space-size=64" });
  small.team("land");
  assert.equal(small.team("verify").runs[0].mode, "history");
});
