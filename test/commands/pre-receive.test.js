import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { actionlint, needsActionlint } from "../support/actionlint.js";
import { Forger, guardedServer, refusedPush, sshKey } from "../support/forgery.js";
import { gate, PACKAGE, project, started, work } from "../support/sandbox.js";

const WORKFLOW = readFileSync(join(PACKAGE, "hooks", "github-verify.yml"), "utf8");

const push = (repo, ...refspecs) => repo.git("push", "-q", "--no-verify", "origin", ...refspecs);

test("the server takes a run event by event, and never a rewind", (t) => {
  const repo = started(t, [work("api"), work("docs", { needs: ["TASK-api"] })]);
  const server = guardedServer(repo);
  const ref = `refs/heads/${repo.branch}`;
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  push(repo, repo.branch);
  const worktree = repo.claim("TASK-docs");
  const forger = new Forger(repo);

  assert.match(refusedPush(repo, `${forger.at("claim")}:${ref}`), /REWOUND/);
  const sibling = forger.copy(forger.at("handoff"), { message: (text) => text.replace(/.*/, "feat: other") });
  assert.match(refusedPush(repo, `${sibling}:${ref}`), /REWOUND/);
  assert.match(refusedPush(repo, `:${ref}`), /RUN_UNDER_WAY/);
  assert.match(refusedPush(repo, "main:refs/heads/team/run/mine"), /NOT_A_RUN_BRANCH/);
  assert.match(refusedPush(repo, "main:refs/heads/team/run/RUN-000000000000"), /NOT_AN_EVENT/);

  const [old, fresh] = [forger.at("claim"), forger.tip].map((commit) => forger.json(commit, "event.json").tokenHash);
  const swapped = (name) => [name, forger.text(forger.tip, name).replace(fresh, old)];
  const reused = forger.copy(forger.tip, { records: Object.fromEntries(["event.json", "state.json"].map(swapped)) });
  assert.match(refusedPush(repo, `${reused}:${ref}`), /USED_BEFORE/, "a token of an earlier push is remembered");

  push(repo, repo.branch, `${repo.branch}:refs/heads/a-look`);
  assert.match(refusedPush(repo, `${repo.branch}:main`), /NOT_FINISHED/);
  worktree.write({ "docs/use.md": "Use it\n" }).team("finish");
  repo.team("land");
  repo.commit({ "api/main.js": "an ordinary commit\n" });
  repo.git("tag", "-m", "One", "v1");
  push(repo, "main", repo.branch, "v1");
  push(repo, `:${ref}`, ":a-look");
  assert.equal(server.git("for-each-ref", "--format=%(refname)"), "refs/heads/main\nrefs/tags/v1");
});

test("where approvals are signed, a squash gets in only with the run's branch", (t) => {
  const repo = project(t);
  const key = sshKey(repo, "approver");
  repo.configure({ approvers: [key.line] });
  repo.git("config", "user.signingKey", key.file);
  guardedServer(repo);
  repo.start([work("api"), gate("ship", ["api"])]);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  repo.approve("TASK-ship");
  const forger = new Forger(repo);
  const { commit } = repo.team("land", "--squash");
  assert.match(refusedPush(repo, "main"), /SIGNATURES_LOST/);
  const unlisted = forger.copy(commit, { landed: (record) => ({ ...record, signed: undefined }) });
  assert.match(refusedPush(repo, `${unlisted}:main`), /SIGNATURES_LOST/);
  const altered = forger.copy(commit, { files: { "api/main.js": "evil\n" } });
  assert.match(refusedPush(repo, `${altered}:main`, repo.branch), /PIN_LAPSED/);
  push(repo, "main", repo.branch);

  const unsigned = forger.move(forger.tip, forger.copy(forger.at("approve")));
  assert.equal(repo.team("verify", unsigned).runs[0].commit, forger.tip, "a rebase is checked against the branch too");
});

test("the workflow's own step passes an honest pull request and fails a forged one", (t) => {
  const repo = started(t, [work("api")]);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  const forger = new Forger(repo);
  const forged = forger.copy(forger.tip, { files: { "evil.js": "x" } });
  repo.git("branch", "forged", forged);
  repo.git("clone", "-q", ".", "../runner");
  const runner = repo.at("../runner", { BASE: "main" });
  const { run } = parse(WORKFLOW).jobs.verify.steps.at(-1);
  runner.git("checkout", "-q", "--detach", forger.tip);
  assert.match(runner.sh(run), /history verified/);
  runner.git("checkout", "-q", "--detach", forged);
  const { status, stderr } = runner.exec("sh", ["-c", run]);
  assert.equal(status, 1);
  assert.match(stderr, /STRAY_CHANGE/);
});

test("actionlint finds nothing in the workflow", needsActionlint, () => {
  assert.deepEqual(actionlint(WORKFLOW), []);
  assert.equal(actionlint(WORKFLOW.replace("github.base_ref", "github.base")).length, 1);
});
