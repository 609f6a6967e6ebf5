// What the dispatcher does while nobody watches, shown with stand-ins. The real hosts are in test/hosts/.
import assert from "node:assert/strict";
import { test } from "node:test";
import { background, begun, HOLD, letGo, quick } from "../support/agents.js";
import { project, started, until, work } from "../support/sandbox.js";

const paths = ({ files }) => files.map(({ path }) => path);
const event = (fields) => `echo '${JSON.stringify({ type: "result", ...fields })}'`;
const DONE = `mkdir -p api; echo 1 > api/a.js; ${event({ structured_output: { summary: "Done" } })}`;

/** Puts a script in the place of Claude Code, with a sandbox that seems to work. */
function standIn(repo, script) {
  repo.at(repo.env.PATH).write({ claude: `#!/bin/sh\n${script}\n`, bwrap: "#!/bin/sh\n", socat: "#!/bin/sh\n" });
}

test("an agent does not inherit what tells a host that it is nested", (t) => {
  const repo = started(t, [work("api", { run: "mkdir api; env | grep -E '^(CLAUDE|CODEX)' | sort > api/env" })]);
  const nested = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "a", CODEX_THREAD_ID: "b", CODEX_SANDBOX: "seatbelt" };
  repo.at(".", { ...nested, CLAUDE_CONFIG_DIR: "/mine", CODEX_HOME: "/mine" }).team("run");
  assert.equal(repo.git("show", `${repo.branch}:api/env`), "CLAUDE_CONFIG_DIR=/mine\nCODEX_HOME=/mine");
});

test("a host that refuses to start its sandbox is started again without, and the person is told", (t) => {
  const repo = started(t, [work("api")]);
  const refusal = {
    is_error: true,
    errors: ["No sandbox today"],
    startup_failure_reason: "sandbox_required_unavailable",
  };
  const settings = 'while test "$1" != --settings; do shift; done; cat "$2"';
  standIn(repo, `if (${settings}) | grep -q '"sandbox"'; then ${event(refusal)}; exit 1; fi; ${DONE}`);
  const { status, stderr } = repo.exec("team", ["run"]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /SANDBOX_FAILED.*\n +No sandbox today/);
  assert.deepEqual(repo.events().slice(1, 4), ["claim TASK-api", "release TASK-api", "claim TASK-api"]);
});

test("a usage limit whose end has passed is not tried for ever", (t) => {
  const repo = started(t, [work("api")], { config: { limits: { retries: 0 } } });
  const limit = event({ type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1_000_000 } });
  standIn(repo, `${limit}; ${event({ is_error: true, result: "Limit reached" })}; exit 1`);
  assert.equal(repo.exits(3, "run").question.text, "Limit reached");
});

test("a goal that is interrupted while it is planned says so", async (t) => {
  const command = `echo $$ > "$HOME/TASK-plan.1"; ${HOLD}`;
  const repo = project(t, { config: { host: "mine", hosts: { mine: { command } } } });
  const planning = background(t, repo, "plan", "add a limit");
  await begun(repo, "plan");
  process.kill(planning.pid, "SIGINT");
  const { status, error } = await planning.report;
  assert.deepEqual([status, error.code], [130, "INTERRUPTED"]);
});

test("an error of ours in one attempt stops no other task", async (t) => {
  // The log of its next command cannot be written.
  const logs = '"$TEAM_CHECKOUT/.git/team/runs/$TEAM_RUN/logs"';
  const breaking = `mkdir a; echo 1 > a/kept.js; log=${logs}/TASK-a.1.log; rm -f "$log"; mkdir -p "$log"; echo hello; sleep 30`;
  const repo = started(t, [
    work("a", { run: `test $TEAM_ATTEMPT != 1 || { ${breaking}; }` }),
    work("b", { run: `${HOLD}; mkdir b; echo 1 > b/b.js` }),
    quick("c", { needs: ["TASK-b"] }),
    quick("end", { needs: ["TASK-a", "TASK-c"] }),
  ]);
  const running = background(t, repo, "run");
  await until(() => running.output.stderr.includes("TASK-a #1: failed"));
  letGo(repo);
  assert.equal((await running.report).status, 1);
  assert.deepEqual(repo.states(), { a: "ready", b: "done", c: "done", end: "pending" });
  assert.ok(paths(repo.team("run")).includes("a/kept.js"));
});

test("allow works on a task that is blocked or not yet claimed, and lasts for the task", (t) => {
  const repo = started(t, [work("api"), work("web", { needs: ["TASK-api"] })]);
  repo.team("allow", "TASK-web", "index.html");
  repo.deliver("TASK-api", { "api/a.js": "1\n", "routes.js": "1\n" }, "--verdict", "blocked");
  repo.team("allow", "TASK-api", "routes.js");
  repo.team("resume");
  repo.claim("TASK-api").team("release");
  assert.deepEqual(repo.deliver("TASK-api", { "routes.js": "2\n" }).files, ["routes.js"]);
  assert.deepEqual(repo.deliver("TASK-web", { "index.html": "1\n" }).files, ["index.html"]);
  repo.team("verify");
});
