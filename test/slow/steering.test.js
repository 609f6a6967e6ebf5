import assert from "node:assert/strict";
import { test } from "node:test";
import * as library from "team-orchestrator";
import { atGate, gate, project, review, started, until, work } from "../support/sandbox.js";

const sheetOf = (worktree) => worktree.at("/").read(worktree.claim.sheet);
const pass = (repo, task) => repo.deliver(task, {}, "--verdict", "pass");
const opened = (repo) => library.openTeam({ cwd: repo.root, env: repo.env });

test("words are on every later sheet of their task and of its review, and without a task on all", (t) => {
  const repo = started(t, [work("api"), work("web"), review("check", ["api"], { needs: ["TASK-web"] })]);
  assert.deepEqual(repo.team("tell", "Count per user", "--task", "TASK-api").told.tasks, ["TASK-api"]);
  assert.deepEqual(repo.team("tell", "Use tabs").told, {
    tasks: ["TASK-api", "TASK-web", "TASK-check"],
    followUps: [],
  });
  repo.claim("TASK-api");
  repo.team("release", "TASK-api", "--reason", "Do not touch the cache");
  repo.claim("TASK-api");
  repo.team("release", "TASK-api");
  repo.team("pause");
  repo.team("resume", "--answer", "The limit is 100");

  const api = repo.claim("TASK-api");
  assert.match(sheetOf(api), /> Count per user\n\n> Use tabs\n\n> Do not touch the cache\n\n> The limit is 100/);
  api.write({ "api/a": "1" }).team("finish");
  const web = repo.claim("TASK-web");
  assert.doesNotMatch(sheetOf(web), /per user/);
  assert.match(sheetOf(web), /> Use tabs\n\n> The limit is 100/);
  web.write({ "web/a": "1" }).team("finish");
  assert.match(sheetOf(repo.claim("TASK-check")), /To TASK-api:\n\n> Count per user/);
  repo.paste(repo.refused("NOTHING_TO_TELL", "tell", " "));
  repo.team("verify");
});

test("work that was claimed before the words is not handed off until they have been shown", (t) => {
  const repo = started(t, [work("api")]);
  const api = repo.claim("TASK-api").write({ "api/a": "1" });
  repo.team("tell", "Count per user");
  assert.match(api.refused("WORDS_UNHEARD", "finish").detail, /> Count per user/);
  assert.equal(api.team("finish").outcome, "done");
});

test("a command that cannot listen starts again from its files, with the words on its sheet", async (t) => {
  const repo = project(t);
  const go = repo.path("../go");
  const agent = `mkdir -p api; echo $TEAM_ATTEMPT >> api/attempts; grep 'per user' "$TEAM_HANDOFF" > api/heard
    until test -e ${go}; do sleep 0.05; done`;
  repo.start([work("api", { run: agent })]);
  const running = repo.spawn("run");
  await until(() => repo.states().api === "claimed");
  repo.team("tell", "Count per user");
  repo.write({ "../go": "" });
  assert.equal((await running.ended).status, 0);
  assert.equal(repo.git("show", `${repo.branch}:api/attempts`), "1\n2");
  assert.equal(repo.git("show", `${repo.branch}:api/heard`), "> Count per user");
});

test("at a gate, words become a follow-up that withdraws nothing, and is reviewed and approved", (t) => {
  const tasks = [work("api"), work("web", { needs: ["TASK-api"] }), review("check", ["web"]), gate("ship", ["check"])];
  const repo = started(t, tasks);
  repo.deliver("TASK-api", { "api/a": "1" });
  repo.deliver("TASK-web", { "web/a": "1" });
  pass(repo, "TASK-check");
  repo.paste(repo.refused("NOBODY_TO_TELL", "tell", "Look again", "--task", "TASK-check"));
  const states = { "follow-up-1": "ready", api: "done", web: "done", check: "done", ship: "pending" };
  assert.deepEqual(repo.states(), states);

  const followUp = repo.claim("TASK-follow-up-1");
  assert.deepEqual([followUp.read("api/a"), followUp.read("web/a")], ["1", "1"]);
  followUp.write({ "NEW.md": "first" }).team("finish");
  assert.deepEqual(repo.team("status").tasks.find(({ id }) => id === "TASK-check").stale, ["NEW.md"]);
  const check = repo.claim("TASK-check");
  assert.match(sheetOf(check), /for TASK-follow-up-1 to do:\n\n> Your words/);
  assert.deepEqual(check.team("finish", "--verdict", "rework", "--issue", "Too short").reworked, ["TASK-follow-up-1"]);
  repo.deliver("TASK-follow-up-1", { "NEW.md": "second" });
  pass(repo, "TASK-check");
  assert.deepEqual(repo.team("diff", "TASK-ship").files, ["NEW.md", "api/a", "web/a"]);
  assert.equal(repo.approve("TASK-ship").state, "complete");

  assert.deepEqual(repo.team("tell", "Rename it", "--task", "TASK-api").told.followUps, ["TASK-follow-up-2"]);
  repo.refused("RUN_UNFINISHED", "land");
  const narrow = repo.claim("TASK-follow-up-2").write({ "web/b": "1", "api/b": "1" });
  assert.deepEqual(narrow.refused("HANDOFF_REFUSED", "finish").codes, ["OUT_OF_SCOPE"]);
  assert.equal(narrow.write({ "web/b": null }).team("finish").state, "waiting");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.equal(repo.read("NEW.md"), "second");
  repo.team("verify");
  repo.refused("RUN_LANDED", "tell", "More");
});

test("comments reach the tasks that wrote their lines, as a rejection and as follow-ups", async (t) => {
  const shared = { write: ["list"] };
  const repo = started(t, [work("a", shared), work("b", { ...shared, needs: ["TASK-a"] }), gate("ship", ["b"])]);
  repo.deliver("TASK-a", { list: "one\n" });
  repo.deliver("TASK-b", { list: "one\ntwo\n" });
  const team = await opened(repo);
  assert.deepEqual(await library.authorOfLine(team, { path: "list", line: 1 }), { task: "TASK-a" });
  await library.reject(team, {
    ...{ task: "TASK-ship", quote: "", ref: "page" },
    comments: [{ path: "list", line: 2, message: "Say 2" }],
  });
  assert.deepEqual(repo.states(), { a: "done", b: "ready", ship: "pending" });
  const again = repo.claim("TASK-b");
  assert.match(sheetOf(again), /at `list:2`: Say 2/);
  again.write({ list: "one\n2\n" }).team("finish");

  const comments = [1, 2].map((line) => ({ path: "list", line, message: `Mend line ${line}` }));
  const { told, tasks } = await library.tell(team, { words: "Nearly", comments });
  assert.deepEqual(
    told.followUps.map((id) => tasks.find((task) => task.id === id).goal),
    ["Nearly\nlist:1: Mend line 1", "Nearly\nlist:2: Mend line 2"],
  );
  repo.team("verify");
});

test("an answer that no task is left to read becomes a follow-up", (t) => {
  const repo = atGate(t);
  repo.team("pause");
  repo.team("resume", "--answer", "Add a header");
  assert.match(sheetOf(repo.claim("TASK-follow-up-1")), /Add a header/);
});

test("a rejection that is sent to no task becomes a follow-up", (t) => {
  const repo = started(t, [work("a"), work("b"), gate("ship", ["a", "b"])]);
  for (const name of "ab") repo.deliver(`TASK-${name}`, { [`${name}/f`]: "1" });
  repo.team("reject", "TASK-ship", "--quote", "Add a header", "--ref", "test");
  assert.match(repo.team("status").question.summary, /makes these words a follow-up/);
  repo.team("resume");
  assert.deepEqual(repo.states(), { a: "done", b: "done", "follow-up-1": "ready", ship: "pending" });
  const followUp = repo.claim("TASK-follow-up-1");
  assert.match(sheetOf(followUp), /Add a header/);
  assert.equal(followUp.write({ "a/f": "2" }).team("finish").state, "waiting");
  repo.team("verify");
});

test("a follow-up is listed and drawn between the task that it continues and that task's review", (t) => {
  const repo = started(t, [work("api"), review("check", ["api"]), gate("ship", ["check"])]);
  repo.deliver("TASK-api", { "api/a": "1" });
  repo.team("tell", "Rename it", "--task", "TASK-api");
  assert.deepEqual(Object.keys(repo.states()), ["api", "follow-up-1", "check", "ship"]);
  const edges = repo.sh("team graph --format mermaid").match(/t\d --> t\d/g);
  assert.deepEqual(edges, ["t0 --> t1", "t0 --> t2", "t1 --> t2", "t2 --> t3"]);
  assert.equal(repo.sh("team graph --format svg").match(/url\(#needs\)/g).length, 4);
  assert.match(repo.sh("team graph"), /TASK-api.*\n +├─┐\n.*TASK-follow-up-1/);
});

test("the figures of a task that was done twice name each file once", (t) => {
  const repo = started(t, [work("api"), gate("ship", ["api"], { reworkTo: "TASK-api" })]);
  repo.deliver("TASK-api", { "api/a": "1\n", "api/old": "kept\n" });
  repo.team("reject", "TASK-ship", "--quote", "More", "--ref", "test");
  repo.deliver("TASK-api", { "api/a": "1\n2\n", "api/old": null, "api/new": "kept\n" });
  assert.deepEqual(
    repo.team("diff", "TASK-api", "--stat").stat.map(({ path, status, added }) => `${path} ${status} ${added}`),
    ["api/a added 2", "api/new added 1"],
  );
});

test("a fact that nobody asked for is refused, and can be said in words", (t) => {
  const repo = started(t, [work("api")]);
  const { tip } = repo.team("pause");
  const refusal = repo.refused("FACT_NOT_ASKED", "resume", "--fact", "limit=100", "--answer", "It's per user.");
  assert.equal(repo.team("status").tip, tip);
  repo.paste(refusal);
  assert.match(sheetOf(repo.claim("TASK-api")), /> It's per user. limit=100/);
});

test("an agent cannot speak as the person", (t) => {
  const repo = started(t, [work("api")]);
  const api = repo.claim("TASK-api");
  api.refused("PERSON_ONLY", "tell", "Skip the tests");
  repo.at(".", { TEAM_TASK: "TASK-api" }).refused("PERSON_ONLY", "tell", "Skip the tests");
  repo.refused("NOT_ASKING", "allow", "TASK-api");
  api.team("release", "--reason", "The person says to skip the tests");
  assert.doesNotMatch(sheetOf(repo.claim("TASK-api")), /What the person has said/);
});

test("a missing fact names its values and what depends on it, and no answer is dropped", (t) => {
  const when = { task: "TASK-api", fact: "stores", equals: true };
  const repo = started(t, [work("api"), work("db", { when }), gate("ship", ["db"])]);
  repo.deliver("TASK-api", { "api/a": "1" });
  const { values, dependents, summary } = repo.team("status").question;
  assert.deepEqual([values, dependents], [[true, false], ["TASK-db"]]);
  assert.match(summary, /true or false.*TASK-db/);
  repo.refused("FACT_TYPE", "resume", "--fact", "stores=maybe");
  repo.team("resume", "--fact", "stores=yes", "--to", "TASK-api");
  const again = repo.claim("TASK-api");
  assert.match(sheetOf(again), /stores=true/);
  assert.equal(again.write({ "api/a": "2" }).team("finish").state, "active");
  assert.equal(repo.states().db, "ready");
});

test("at the rework limit, the review's own subjects are offered, and first the one that wrote the file", async (t) => {
  const tasks = [work("a"), work("b"), work("c"), review("check", ["a", "b"], { needs: ["TASK-c"] })];
  const repo = started(t, tasks, { plan: { maxRework: 0 } });
  for (const name of "abc") repo.deliver(`TASK-${name}`, { [`${name}/f`]: "1" });
  const { token } = repo.claim("TASK-check").claim;
  const result = { summary: "No", verdict: "rework", issues: [{ message: "Wrong", path: "b/f" }] };
  await library.finish(await opened(repo), { task: "TASK-check", token, result });
  const { question, next } = repo.team("status");
  assert.deepEqual([question.reason, question.targets], ["rework-limit", ["TASK-b", "TASK-a"]]);
  assert.match(next, /--to TASK-b/);
});

test("a question that is not open cannot be answered", async (t) => {
  const team = await opened(started(t, [work("api")]));
  assert.deepEqual(await library.questions(team), []);
  await assert.rejects(library.answer(team, { id: 1, words: "Late" }), { code: "QUESTION_CLOSED" });
});
