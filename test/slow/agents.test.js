// What holds for every host, shown with command hosts. The real ones are in test/hosts/.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, repository, review, started, work } from "../support/sandbox.js";

const paths = ({ files }) => files.map(({ path }) => path);
const delivered = (repo, path) => repo.git("show", `${repo.branch}:${path}`);
const roleFile = (name, front) => ({ [`.team-orchestrator/roles/${name}.md`]: `---\n${front}\n---\nBe ${name}.\n` });
const PASSING = "case $TEAM_TASK in TASK-build) echo 1 > a.js;; *) team finish --verdict pass;; esac";
const withHost = (command, more) => ({ config: { host: "mine", hosts: { mine: { command, ...more } } } });

test("a command host is run again with the reasons only if it asks for that", (t) => {
  const command =
    "if grep -q 'outside the scope'; then rm stray.js; else touch stray.js; fi; mkdir -p api; echo >> api/turns";
  const patient = started(t, [work("api")], withHost(command, { resubmit: true }));
  assert.deepEqual(paths(patient.team("run")), ["api/turns"]);
  const once = started(t, [work("api")], withHost(command));
  assert.match(once.exits(3, "run").question.text, /stray.js is outside the scope/);
  assert.equal(once.read(`../app.team/${once.id}/TASK-api.1/api/turns`), "\n");
});

test("the time-out is for all of an attempt's turns together", (t) => {
  const repo = started(t, [work("api", { timeout: 3 })], withHost("sleep 2; touch stray.js", { resubmit: true }));
  assert.match(repo.exits(3, "run").question.text, /^It was stopped after 3 s/);
});

test("host and model come from the task, the command line, the role, then the project", (t) => {
  const host = (name, model) => ({ command: `mkdir -p out; echo ${name} $TEAM_MODEL > out/$TEAM_TASK`, model });
  const hosts = { a: host("a"), b: host("b", "b-usual"), c: host("c") };
  const repo = project(t, { config: { host: "a", model: "a-usual", hosts } });
  repo.commit({
    ...roleFile("onb", "role: implementer\nhost: b\nmodel: b-role"),
    ...roleFile("heir", "role: implementer\nmodel: inherit"),
  });
  const specs = {
    plain: {},
    heir: { role: "heir" },
    role: { role: "onb" },
    task: { host: "b" },
    own: { role: "onb", host: "c" },
    model: { model: "special" },
  };
  const names = Object.keys(specs);
  const tasks = names.map((name, index) =>
    work(name, { ...specs[name], write: ["out"], needs: names.slice(0, index).map((each) => `TASK-${each}`) }),
  );
  const used = (...flags) => {
    repo.start(tasks, { goal: `Try ${flags}` });
    repo.team("run", "--run", repo.id, ...flags);
    return names.map((name) => delivered(repo, `out/TASK-${name}`));
  };
  assert.deepEqual(used(), ["a a-usual", "a a-usual", "b b-role", "b b-usual", "c", "a special"]);
  assert.deepEqual(used("--host", "c"), ["c", "c", "c", "b b-usual", "c", "c special"]);
});

test("a host that is unknown or not installed leaves its task ready, and says why", (t) => {
  const repo = started(t, [work("api")]);
  const reason = (...flags) => repo.exits(3, "run", ...flags).unassigned[0].reason;
  assert.match(reason(), /none of claude, codex, gemini, opencode, qwen, .* is on PATH/);
  assert.match(reason("--host", "claud"), /Did you mean claude\?/);
  assert.match(reason("--host", "codex"), /program codex was not found/);
  assert.match(reason("--host", "constructor"), /has no host/);
  assert.deepEqual(repo.events(), ["start"]);
});

test("with no host, a goal commits nothing", (t) => {
  const repo = repository(t);
  repo.refused("NO_HOST", "run", "add rate limiting");
  assert.ok(!repo.has(".team-orchestrator"));
});

test("--shared without a remote is refused before anything is planned", (t) => {
  const repo = project(t, withHost("exit 9"));
  assert.match(repo.exits(1, "run", "add rate limiting", "--shared").error.code, /REMOTE/);
  repo.exits(2, "run", "--shared");
});

test("a mistyped plan file never becomes a goal", (t) => {
  const repo = project(t, { ...withHost(PASSING), files: { "package.json": "{}\n", "plans/a.yaml": "" } });
  for (const name of [
    "plan.yml",
    "plan",
    "plans",
    "my plan.yaml",
    "my big plan.JSON ",
    "update plan.yaml",
    "./my plan",
    "计划.yaml",
    "计划/限流",
    "RUN-1a2b",
  ])
    repo.refused("PLAN_OR_GOAL", "run", name);
  repo.exits(2, "run", " ");
  repo.exits(2, "run", "plans/a.yaml", "--quick");
  assert.equal(repo.git("branch", "--list", "team/*"), "");
  for (const goal of ["sort the keys of package.json", "给接口加上限流", `say ${"more and ".repeat(100)}more`])
    assert.equal(repo.team("plan", goal, "--quick").plan.instruction, goal);
  for (const goal of ["order the keys of package.json", "给接口加上限流", "add a compose.yml"])
    assert.equal(repo.team("run", goal, "--quick").goal, goal);
  assert.match(
    repo.sh(`${repo.refused("PLAN_OR_GOAL", "run", "it's.json").action.split(": ")[1]} --quick`),
    /complete +it's.json/,
  );
});

test("a quick run goes to the roles that the goal names, and never guesses at one", (t) => {
  const repo = project(t);
  repo.commit({ ...roleFile("backend", "role: implementer"), ...roleFile("security", "role: reviewer") });
  const goal = "@back add a limit, then @sec and @verifier look";
  const { plan } = repo.team("plan", goal, "--quick", "--check", "true");
  assert.deepEqual(
    plan.tasks.map(({ role }) => role),
    ["backend", "security", "verifier"],
  );
  assert.deepEqual([plan.instruction, plan.tasks[0].checks], [goal, ["true"]]);
  assert.deepEqual(repo.refused("GOAL_ROLES", "run", "ask @nobody to help").codes, ["UNKNOWN_ROLE"]);
  repo.refused("NOT_QUICK", "run", "@backend and @implementer do it", "--quick");
  repo.write({ "plan.yaml": repo.sh(`team plan '${goal}' --quick`) });
  repo.team("start", "plan.yaml");
});

test("without the usual roles, a quick run asks which, or how to get them", (t) => {
  const repo = project(t);
  repo.commit({ ".team-orchestrator/roles/reviewer.md": null });
  const missing = repo.refused("NO_USUAL_ROLE", "plan", "add a limit", "--quick");
  repo.commit({ ...roleFile("style", "role: reviewer"), ...roleFile("security", "role: reviewer") });
  assert.match(repo.refused("SEVERAL_USUAL_ROLES", "plan", "add a limit", "--quick").summary, /@security, @style/);
  repo.paste(missing);
  assert.equal(repo.team("plan", "add a limit", "--quick").plan.tasks[1].role, "reviewer");
});

test("a command host can plan, in a worktree that is thrown away", (t) => {
  const plan = JSON.stringify({ plan: { goal: "Limit", tasks: [work("api")] } });
  const repo = project(
    t,
    withHost(`grep -q 'add a limit' "$TEAM_HANDOFF" && touch litter && echo '${plan}' > "$TEAM_RESULT"`),
  );
  repo.paste(repo.refused("NOTHING_ASKED", "plan", "add a limit", "--answer", "Yes"));
  assert.equal(repo.team("plan", "add a limit").plan.tasks[0].id, "TASK-api");
  assert.deepEqual([repo.git("status", "--porcelain"), repo.has("../app.team")], ["", false]);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

test("a command host keeps no session, so it cannot be a member", (t) => {
  const repo = started(t, [work("api")], withHost("true"));
  assert.match(repo.refused("BIND_REFUSED", "bind", "implementer").summary, /keeps no session/);
  assert.match(repo.refused("BIND_REFUSED", "bind", "reviewer").summary, /no task for this role/);
  repo.exits(2, "bind", "implementer", "--remove", "--temporary");
  assert.deepEqual(repo.team("bind").members, []);
});

test("an isolated task sees only its inputs, outputs and scope, and deletes nothing that it cannot see", (t) => {
  const files = { "api/old.js": "1\n", "spec/[v1] api.md": "1\n", "spec/other.md": "1\n", "secret.txt": "1\n" };
  const repo = project(t, { files: { ...files, ".worktreeinclude": ".env\n", ".gitignore": ".env\n" } });
  repo.write({ ".env": "KEY=1\n" });
  const look = "find . -type f ! -name .git ! -path './docs/*' | sort";
  repo.start([
    work("api", {
      isolate: true,
      inputs: ["spec/[v1] api.md"],
      outputs: ["docs/seen.txt"],
      checks: ["test -f secret.txt"],
      run: `mkdir docs; ${look} > docs/seen.txt`,
    }),
    review("check", ["api"], {
      isolate: true,
      run: "test ! -e api && test -f docs/seen.txt && team finish --verdict pass",
    }),
  ]);
  assert.deepEqual(paths(repo.team("run")), ["docs/seen.txt"]);
  assert.deepEqual(delivered(repo, "docs/seen.txt").split("\n"), [
    `./.team-orchestrator/runs/${repo.id}/handoffs/TASK-api.1.md`,
    "./api/old.js",
    "./spec/[v1] api.md",
  ]);
  assert.equal(delivered(repo, "secret.txt"), "1");
});
