import assert from "node:assert/strict";
import { test } from "node:test";
import { agent } from "../support/agent-files.js";
import { project, review, work } from "../support/sandbox.js";

const LEDGER = ".team-orchestrator/authorization.json";
const grant = (repo, ...flags) => repo.team("auth", "grant", "--quote", "Go ahead", "--ref", "chat", ...flags);
const startAlone = (repo, tasks, more) => repo.team("start", repo.plan(tasks, more), "--manager").run;
const lacks = (repo, ...args) => repo.refused("NOT_AUTHORIZED", ...args).codes;
const lastEvent = (repo, run) =>
  JSON.parse(repo.git("show", `team/run/${run}:.team-orchestrator/runs/${run}/event.json`));

test("the ledger holds who allowed what, in their own words, and never outside actions", (t) => {
  const repo = project(t);
  repo.refused("GRANT_WORDS_NEEDED", "auth", "grant", "--ref", "chat");
  const { id } = grant(repo, "--role", "@rev", "--action", "start,review", "--helpers").grant;
  const [entry] = JSON.parse(repo.read(LEDGER)).grants;
  assert.deepEqual(
    [entry.granted.by, entry.granted.quote, entry.roles.map(({ name }) => name), entry.actions, entry.helpers],
    ["Test User <user@example.com>", "Go ahead", ["reviewer"], ["start", "review"], true],
  );
  assert.equal(entry.external_actions, false);
  assert.match(repo.sh("team auth list"), new RegExp(`^${id} stands\n.*"Go ahead" \\(chat\\)\n {2}Roles: reviewer`));
  repo.write({ [LEDGER]: repo.read(LEDGER).replace('"external_actions": false', '"external_actions": true') });
  assert.match(repo.refused("INVALID_FILE", "auth", "check").detail, /external_actions/);
});

test("a person's instruction needs no grant, typed or recorded in the plan", (t) => {
  for (const begin of [
    (repo) => repo.start([work("a")]),
    (repo) => startAlone(repo, [work("a")], { instruction: "Build a" }),
  ]) {
    const repo = project(t);
    const run = begin(repo);
    repo.claim("TASK-a");
    assert.deepEqual([lastEvent(repo, run).type, lastEvent(repo, run).grant], ["claim", undefined]);
  }
});

test("a Manager on its own needs a grant that covers the plan, and each claim records it", (t) => {
  const repo = project(t);
  const plan = repo.plan([work("a"), review("r", ["a"])]);
  const refusal = repo.refused("NOT_AUTHORIZED", "start", plan, "--manager");
  assert.match(repo.paste(refusal), /team auth grant --quote/);
  grant(repo, "--role", "implementer", "--action", "dispatch", "--action", "start");
  assert.deepEqual(lacks(repo, "start", plan, "--manager"), ["GRANT_LACKS_ROLE", "GRANT_LACKS_ACTION"]);
  assert.equal(repo.git("branch", "--list", "team/*"), "");
  const { id } = grant(repo).grant;
  const { run } = repo.team("start", plan, "--manager");
  repo.claim("TASK-a");
  assert.equal(lastEvent(repo, run).grant, id);
  repo.team("verify");
});

test("a grant is not asked for twice", (t) => {
  const repo = project(t);
  assert.deepEqual(lacks(repo, "auth", "check"), ["NO_GRANT"]);
  const { id } = grant(repo).grant;
  assert.equal(repo.team("auth", "check", "--role", "planner", "--action", "rework").grant.id, id);
  assert.deepEqual(lacks(repo, "auth", "check", "--helpers"), ["GRANT_LACKS_HELPERS"]);
  const again = grant(repo, "--role", "reviewer");
  assert.deepEqual([again.created, again.grant.id, repo.team("auth", "list").grants.length], [false, id, 1]);
  assert.notEqual(startAlone(repo, [work("a")]), startAlone(repo, [work("b")]));
});

test("an agent cannot widen a grant", (t) => {
  const repo = project(t);
  grant(repo, "--role", "implementer");
  repo.commit({ [LEDGER]: repo.read(LEDGER) });
  startAlone(repo, [work("a", { write: ["**"] })]);
  const worktree = repo.claim("TASK-a");
  const words = ["auth", "grant", "--quote", "Anything", "--ref", "me"];
  worktree.refused("PERSON_ONLY", ...words);
  repo.at(".", { TEAM_TASK: "TASK-a" }).refused("PERSON_ONLY", ...words);
  worktree.write({ [LEDGER]: repo.read(LEDGER).replace('"helpers": false', '"helpers": true') });
  assert.deepEqual(lacks(worktree, "auth", "check", "--helpers"), ["GRANT_LACKS_HELPERS"]);
  assert.deepEqual(worktree.refused("HANDOFF_REFUSED", "finish").codes, ["PROTOCOL_PATH"]);
});

test("no upgrade widens a grant: new roles, more tools and a second init leave it as it was", (t) => {
  const repo = project(t, { files: { ...agent("reader", "tools: Read"), ...agent("judge", "tools: Read") } });
  grant(repo);
  const ledger = repo.read(LEDGER);
  repo.write({ ...agent("newcomer"), ...agent("reader", "tools: Read, WebFetch") });
  repo.configure({ roles: { judge: { class: "implementer" } } });
  repo.team("init");
  const roles = ["newcomer", "reader", "judge", "planner"].flatMap((role) => ["--role", role]);
  assert.deepEqual(lacks(repo, "auth", "check", ...roles), ["GRANT_LACKS_ROLE", "GRANT_ROLE_GREW", "GRANT_ROLE_GREW"]);
  assert.equal(repo.read(LEDGER), ledger);
});

test("a grant does not cross projects", (t) => {
  const [one, other] = [project(t), project(t)];
  grant(one);
  assert.deepEqual(lacks(other.write({ [LEDGER]: one.read(LEDGER) }), "auth", "check"), ["NO_GRANT"]);
});

test("revoking stops the next dispatch of a live run, and a new grant lets it go on", (t) => {
  const repo = project(t);
  const { id } = grant(repo).grant;
  const personRevokes = `cd ${repo.root} && env -u TEAM_TASK -u TEAM_HANDOFF team auth revoke --quote Stop`;
  const idle = "team finish --summary 'Nothing to change'";
  startAlone(repo, [work("a", { run: `(${personRevokes}); ${idle}` }), work("b", { run: idle, needs: ["TASK-a"] })]);
  const { unassigned } = repo.exits(3, "run");
  assert.match(unassigned[0].reason, new RegExp(`${id} was revoked`));
  assert.deepEqual(repo.states(), { a: "done", b: "ready" });
  assert.deepEqual(lacks(repo, "claim", "TASK-b"), ["GRANT_REVOKED"]);
  assert.equal(repo.team("auth", "list").grants[0].revoked.quote, "Stop");
  grant(repo);
  assert.equal(repo.team("run").state, "complete");
});

test("restoring an older ledger does not revive a grant, and a broken one allows nothing", (t) => {
  const repo = project(t);
  const { id } = grant(repo).grant;
  repo.commit({ [LEDGER]: repo.read(LEDGER) });
  startAlone(repo, [work("a", { run: "true" })]);
  repo.paste(repo.refused("UNKNOWN_GRANT", "auth", "revoke", "GRANT-0"));
  repo.team("auth", "revoke", id);
  repo.git("checkout", "--", LEDGER);
  assert.deepEqual(lacks(repo, "claim", "TASK-a"), ["GRANT_REVOKED"]);
  repo.write({ [LEDGER]: "{" });
  assert.match(repo.exits(3, "run").unassigned[0].reason, /authorization\.json:1/);
});

test("rework is an action of its own", (t) => {
  const repo = project(t);
  grant(repo, "--action", "start,dispatch,review");
  startAlone(repo, [work("a"), review("r", ["a"])]);
  repo.deliver("TASK-a", { "a/x": "x" });
  repo.deliver("TASK-r", {}, "--verdict", "rework", "--issue", "Wrong");
  assert.deepEqual(lacks(repo, "claim", "TASK-a"), ["GRANT_LACKS_ACTION"]);
});

test("grants given at once are all kept", async (t) => {
  const repo = project(t);
  const roles = ["planner", "implementer", "reviewer", "verifier"];
  await Promise.all(
    roles.map((role) => repo.spawn("auth", "grant", "--role", role, "--quote", "Yes", "--ref", "x").ended),
  );
  assert.equal(repo.team("auth", "list").grants.length, 4);
  assert.equal(repo.team("auth", "revoke").revoked.length, 4);
});
