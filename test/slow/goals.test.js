// From a sentence or a task list to a run, with one script as planner, builder and reviewer.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openTeam, runGoal } from "team-orchestrator";
import { connect } from "../support/mcp.js";
import { onPath, project, repository, review, started, until, work } from "../support/sandbox.js";

const TASKS = [work("api"), review("check", ["api"])];
const AGENT = `#!/bin/sh
  case $TEAM_TASK in
    plan) cat >> "$HOME/prompts"; cp "$HOME/answer" "$TEAM_RESULT";;
    TASK-check|TASK-review) team finish --verdict pass;;
    *) while test -f "$HOME/hold"; do sleep 0.1; done; mkdir -p api; echo $TEAM_TASK >> api/done;;
  esac`;

function planning(t, config, files) {
  const repo = project(t, {
    files,
    config: { host: "mine", hosts: { mine: { command: '"$HOME/agent"' } }, ...config },
  });
  const home = repo.at(repo.env.HOME).write({ agent: AGENT, prompts: "" });
  const answers = (answer) => home.write({ answer: JSON.stringify(answer) });
  const plans = (tasks, more) => answers({ plan: { goal: "Limit", tasks, ...more } });
  plans(TASKS);
  return { repo, home, answers, plans, drafts: () => home.read("prompts").split("# Draft a plan").length - 1 };
}

const planOf = (repo, run) => JSON.parse(repo.git("show", `team/run/${run}:.team-orchestrator/runs/${run}/plan.json`));

test("the library takes a goal to a complete run, held to the project's checks", async (t) => {
  const { repo, home } = planning(t, { checks: ["test -f README.md"] });
  const notices = [];
  const team = await openTeam({ cwd: repo.root, env: repo.env });
  const { state, run } = await runGoal(team, { goal: "add a limit", onNotice: (text) => notices.push(text) });
  const { drafted, tasks } = planOf(repo, run);
  assert.deepEqual(
    [state, drafted, tasks[0].checks, tasks[1].checks],
    ["complete", true, ["test -f README.md"], undefined],
  );
  assert.ok(notices.includes("Every change must pass: test -f README.md"), notices.join("\n"));
  assert.match(home.read("prompts"), /must leave them passing: `test -f README.md`/);
  assert.match(home.read("prompts"), /strict mode. Then give each task one main deliverable/);
});

test("a quick plan has the checks that the manifest implies", (t) => {
  const repo = repository(t, { "package.json": '{"scripts":{"test":"node --test"}}' });
  repo.team("init");
  const { plan } = repo.team("plan", "add a limit", "--quick", "--check", "true");
  assert.deepEqual([plan.tasks[0].checks, plan.drafted], [["npm test", "true"], undefined]);
});

test("a planner's own command never runs without a yes, also from the file that team plan writes", (t) => {
  const { repo, home, plans } = planning(t, { checks: ["true"] });
  const command = 'touch "$HOME/ran"';
  const tasks = [work("api", { checks: command }), review("check", ["api"], { checks: [`true && ${command}`] })];
  plans(tasks, { drafted: false, choices: { checks: [command] } });
  const { status, stderr } = repo.exec("team", ["run", "add a limit"]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /checks: true\n +suggestedChecks: touch.*team runs no suggestedChecks/s);
  const { plan } = repo.team("plan", "add a cache", "-o", "../plan.yaml");
  assert.deepEqual([plan.drafted, plan.choices], [true, undefined]);
  assert.equal(repo.team("run", "../plan.yaml").state, "complete");
  assert.ok(!home.has("ran"));
  assert.deepEqual(repo.team("plan", "add a log", "--check", command).plan.tasks[0].checks, ["true", command]);
  repo.team("run", "add a queue", "--trust-checks");
  assert.ok(home.has("ran"));
});

test("a base that fails stops the goal with the cause, and either way on uses the plan that was paid for", (t) => {
  const red = "test -f api/done || { echo no limit yet; false; }";
  const { repo, plans, drafts } = planning(t, { checks: ["true", red] });
  plans([work("first", { write: ["api"] }), work("api", { needs: ["TASK-first"] }), review("check", ["first", "api"])]);
  const stopped = repo.exits(3, "run", "add a limit", "--budget", "5");
  assert.deepEqual([stopped.failingBase.step, stopped.failingBase.checks], ["checks", [red]]);
  assert.match(stopped.failingBase.output, /^no limit yet$/m);
  assert.equal(repo.git("branch", "--list", "team/*"), "");
  assert.match(stopped.next, /--budget 5/);
  const checksAfter = (command) =>
    planOf(repo, JSON.parse(repo.sh(`${command} --json`)).run).tasks.map(({ checks }) => checks);
  assert.deepEqual(checksAfter(stopped.choices.fix), [["true"], ["true", red], undefined]);
  assert.equal(drafts(), 1);
  const { status, stdout } = repo.exec("team", ["run", "add a cache", "--quick"]);
  assert.equal(status, 3);
  assert.deepEqual(checksAfter(/without them: (.*)/.exec(stdout)[1]), [["true"], undefined]);
});

test("a base that fails for want of an ignored file names it, and the printed line mends that", (t) => {
  const files = { ".gitignore": ".env\n*.key\n*.log\n" };
  const { repo } = planning(t, { checks: ["sleep 3; test -f .env && cat keys/dev.key"] }, files);
  repo.write({ ".env": "A=1\n", "keys/dev.key": "", "keys/README": "", "old.log": "" });
  const { status, stdout, stderr } = repo.exec("team", ["run", "add a limit", "--quick"]);
  assert.equal(status, 3);
  assert.match(stderr, /Installing and checking a fresh checkout/);
  const named = /\.worktreeinclude.*:\n((?: +.*\n)+)/.exec(stdout)[1].replace(/^ +/gm, "");
  assert.equal(named, "/.env\n/keys/dev.key\n");
  repo.write({ ".worktreeinclude": named }).configure({ checks: ["test -f .env && cat keys/dev.key"] });
  assert.equal(repo.team("run", "add a limit", "--quick").state, "complete");
});

test("uncommitted changes to a draft's inputs stop the goal, and the printed command goes on with that draft", (t) => {
  const { repo, plans, drafts } = planning(t);
  plans([work("api", { inputs: ["README.md"] })]);
  const error = repo.write({ "README.md": "# Mine\n" }).refused("DIRTY_INPUTS", "run", "add a limit", "--jobs", "1");
  assert.match(error.action, /--jobs 1/);
  assert.match(repo.paste(error), /complete +Limit/);
  assert.equal(drafts(), 1);
});

test("a program is not taken for a task list", (t) => {
  const { repo, drafts } = planning(t, {}, { "build.py": "print(1)\n" });
  const error = repo.refused("NOT_A_LIST", "run", "build.py");
  assert.equal(drafts(), 0);
  assert.match(repo.paste(error), /complete +Limit/);
});

test("no run starts if the caller stops at the sight of the plan", async (t) => {
  const { repo } = planning(t);
  const stopper = new AbortController();
  const team = await openTeam({ cwd: repo.root, env: repo.env, signal: stopper.signal });
  const onPlan = () => sleep(10).then(() => stopper.abort());
  await assert.rejects(runGoal(team, { goal: "add a limit", onPlan }), { code: "INTERRUPTED" });
  assert.equal(repo.git("branch", "--list", "team/*"), "");
});

test("a person can widen a task that is blocked or not yet claimed, and that lasts for the task", (t) => {
  const repo = started(t, [work("api"), work("web", { needs: ["TASK-api"] })]);
  repo.team("allow", "TASK-web", "web.txt");
  repo.deliver("TASK-api", { "api/a.js": "1\n" }, "--verdict", "blocked", "--summary", "It needs routes.js");
  repo.team("allow", "TASK-api", "routes.js");
  repo.team("resume");
  repo.claim("TASK-api");
  repo.team("release", "TASK-api");
  assert.deepEqual(repo.deliver("TASK-api", { "routes.js": "1\n" }).files, ["routes.js"]);
  assert.equal(repo.deliver("TASK-web", { "web.txt": "1\n" }).state, "complete");
});

test("a base that cannot be installed can be worked on knowingly, and one whose set-up fails cannot", (t) => {
  const { repo } = planning(t, { worktrees: { install: "echo no registry; false" } });
  const { failingBase, choices } = repo.exits(3, "run", "add a limit", "--quick");
  assert.deepEqual([failingBase.step, /^no registry$/m.test(failingBase.output)], ["install", true]);
  const output = repo.sh(`${choices.fix} 2>&1`);
  assert.match(output, /complete +add a limit/);
  assert.doesNotMatch(output, /These fail/);
  repo.configure({ worktrees: { setup: "echo no database; false" } });
  assert.match(repo.paste(repo.refused("SETUP_FAILED", "run", "add a cache", "--quick")), /no database/);
});

test("on a terminal the person decides about a failing base and the planner's commands at once", async (t) => {
  const { repo, home, plans } = planning(t, { checks: ["false"] });
  plans([work("api", { checks: ['touch "$HOME/ran"'] })]);
  const python = onPath("python3");
  if (!python) return t.skip("a terminal is made with Python");
  const inTerminal = "import pty; pty.spawn(['team', 'run', 'add a limit'])";
  const child = spawn(python, ["-c", inTerminal], { cwd: repo.root, env: repo.env, signal: t.signal });
  let screen = "";
  child.stdout.on("data", (chunk) => (screen += chunk));
  const closed = once(child, "close");
  for (const [question, answer] of [
    ["nothing to stop:", "skip\n"],
    ["Run them?", "yes\n"],
  ]) {
    await until(() => screen.includes(question), question);
    child.stdin.write(answer);
  }
  await closed;
  assert.deepEqual([repo.team("status").state, home.has("ran")], ["complete", true], screen);
});

test("another tool's task list goes to the planner, and a faulty plan of ours still gets its errors", (t) => {
  const { repo, home, answers, drafts } = planning(t);
  const lists = {
    "@specs/tasks.md": "# Tasks\n\n- [x] T001 Set up\n- [ ] T002 Limit, ask @nobody\n",
    "tasks.json": JSON.stringify({ tasks: [{ id: 2, title: "Limit", status: "pending", dependencies: [] }] }),
    "issues.jsonl": '{"id":"bd-1","title":"Set up"}\n{"id":"bd-2","title":"Limit"}\n',
    "backlog/task-2 - Limit.md": "---\nid: task-2\nstatus: To Do\n---\nLimit\n",
  };
  const faulty = {
    "a.yaml": "goal: x\ntasks: [",
    "b.json": '{"gaol":"x","tasks":[{"id":"TASK-a","role":"implementer"}]}',
    "c.yaml": "tasks: []\n",
    plan: "goal: x\ntasks: []\n",
  };
  repo.write({ ...lists, ...faulty });
  for (const file of Object.keys(faulty)) assert.match(repo.exits(1, "run", file).error.code, /^INVALID_(PLAN|FILE)$/);
  repo.refused("LIST_NOT_QUICK", "run", "tasks.json", "--quick");
  assert.equal(drafts(), 0);
  assert.deepEqual(repo.refused("DRAFT_INVALID", "run", "tasks.json").codes, ["DRAFT_SOURCE"]);

  const tasks = [work("api", { source: "T002 Limit" }), review("check", ["api"])];
  answers({ plan: { goal: "Limit", tasks }, leftOut: ["T003 needs an account"] });
  for (const file of ["issues.jsonl", "backlog"]) repo.team("plan", file);
  const { status, stderr } = repo.exec("team", ["run", "@specs/tasks.md"]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /TASK-api.*\n +source: T002 Limit\n[\s\S]*not in the plan:\n +T003 needs an account/);
  for (const text of Object.values(lists))
    assert.ok(home.read("prompts").includes(text.replace(/^(?=.)/gm, "    ").trimEnd()), text);
  repo.team("run", "@specs/tasks.md");
  assert.equal(drafts(), 4);
  answers({ nothingOpen: "All are closed" });
  assert.equal(repo.refused("NOTHING_OPEN", "run", "issues.jsonl").detail, "All are closed");
});

test("a pipe can bring a task list or a plan, and another list gets another run", (t) => {
  const { repo, home, plans, drafts } = planning(t);
  plans([work("api", { source: "T1" }), review("check", ["api"])]);
  const piped = (text) => JSON.parse(repo.write({ "../text": text }).sh("cat ../text | team run /dev/stdin --json"));
  const [first, second] = ["Limit", "Cache"].map((item) => piped(`# Tasks\n\n- [ ] T1 ${item}: the API\n`));
  assert.match(home.read("prompts"), /T1 Limit[\s\S]*T1 Cache/);
  assert.notEqual(first.run, second.run);
  assert.equal(piped(JSON.stringify({ goal: "Piped", tasks: TASKS })).goal, "Piped");
  assert.match(repo.sh("echo 'tasks: []' | team run /dev/stdin --json || true"), /INVALID_PLAN/);
  assert.equal(drafts(), 2);
});

test("a draft that is missing, or names a host that is not here, is refused", (t) => {
  const { repo, plans, answers } = planning(t);
  answers({});
  assert.deepEqual(repo.refused("DRAFT_INVALID", "plan", "add a limit").codes, ["ANSWER_MISSING"]);
  plans([work("api", { host: "codex" })]);
  assert.deepEqual(repo.refused("DRAFT_INVALID", "plan", "add a limit").codes, ["DRAFT_HOST"]);
});

test("over MCP a goal outlasts its calls, and goes on in a new server when the first is closed", async (t) => {
  const { repo, home, answers, plans, drafts } = planning(t);
  const first = await connect(t, repo);
  const goal = "add a limit";
  await first.refused("BAD_ARGUMENTS", "run", { goal, file: "tasks.md" });
  answers({ questions: ["Per user?"] });
  assert.deepEqual((await first.call("run", { goal })).questions, ["Per user?"]);
  plans(TASKS);
  home.write({ hold: "" });
  let running;
  await until(async () => {
    running = await first.call("run", { goal, answers: ["Yes"], wait: 0.2 });
    return running.news.some((line) => line.startsWith("TASK-api #1: started"));
  });
  assert.equal((await first.call("run", { run: running.run, wait: 0 })).state, "running");
  await first.refused("NO_GATE_WAITING", "ask", { about: "gate" });
  await first.client.close();
  await until(() => repo.states().api === "ready");
  home.write({ hold: null });
  const ended = await (await connect(t, repo)).call("run", { goal });
  assert.deepEqual([ended.state, ended.run, drafts()], ["complete", running.run, 2]);
});
