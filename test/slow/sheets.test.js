// What agents are told, as a command host and as a stand-in for Claude Code receive it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { project, review, started, work } from "../support/sandbox.js";

const { say } = await tsImport("../../lib/messages/catalogue.ts", import.meta.url);
const sentenceOf = (code) => say(code, { path: "docs/folder.md" });
const sheetOf = (tree) => tree.at("/").read(tree.claim.sheet);

/** A host that keeps each task's prompt and arguments in HOME, and passes every review. */
function withRecordingHost(repo, more) {
  const answer = { type: "result", is_error: false, structured_output: { summary: "Fine", verdict: "pass", ...more } };
  const home = repo.at(repo.env.HOME).write({
    "host.sh": `#!/bin/sh
      cat > "$HOME/$TEAM_TASK"; printf '%s\\n' "$@" > "$HOME/$TEAM_TASK.args"
      cp .team-orchestrator/local/change.diff "$HOME/$TEAM_TASK.diff"; echo '${JSON.stringify(answer)}'`,
  });
  repo.configure({ host: "kept", hosts: { kept: { type: "claude", command: home.path("host.sh") } } });
  return (task) => ({
    prompt: JSON.parse(home.read(task)).message.content,
    schema: JSON.parse(/^--json-schema\n(.*)/m.exec(home.read(`${task}.args`))[1]),
    diff: () => home.read(`${task}.diff`),
  });
}

test("a reviewer is told what was asked and checked, sees the source first, and can reach all the rest", (t) => {
  const attributes = "api/made.js linguist-generated\napi/server.js -diff\n";
  const repo = project(t, {
    files: { "api/server.js": "requireLogin()\n", "api/ü ln": "1\n", ".gitattributes": attributes },
  });
  const told = withRecordingHost(repo);
  const run = `cd api; seq 60000 > package-lock.json; seq 70000 90000 > huge.js; echo made > made.js
    printf 'a\\0b' > logo.png; echo 'open()' > server.js; ln -sf server.js 'ü ln'`;
  repo.start([
    work("api", { run, acceptance: ["A comma stays in its cell"], checks: ["test -f api/made.js"] }),
    review("check", ["api"]),
  ]);
  repo.team("run");
  const { prompt, schema, diff } = told("TASK-check");
  assert.match(prompt, /> Build api\n[^#]*- A comma stays in its cell\n[^#]*- `test -f api\/made.js`: passed/);
  assert.match(prompt, /^ {4}-requireLogin\(\)\n {4}\+open\(\)$/m);
  assert.match(prompt, /`api\/logo.png`: binary, from 0 to 3 bytes/);
  assert.ok(prompt.length < 10_000);
  assert.doesNotMatch(prompt, /sha256|git diff|team finish/);
  const rows = [...prompt.matchAll(/^- `(.*)`: (\w+).*, \+(\d+) -0, line (\d+)$/gm)];
  assert.deepEqual(
    rows.map(([, path, kind, added]) => `${path} ${kind} ${added}`),
    ["api/huge.js source 20001", "api/made.js generated 1", "api/package-lock.json lock 60000"],
  );
  const lines = diff().split("\n");
  for (const [, path, , , line] of rows) assert.equal(lines[line - 1], `diff --git a/${path} b/${path}`);
  assert.deepEqual(Object.keys(schema.properties), ["summary", "verdict", "issues", "risks", "questions"]);
});

test("a reviewer by hand finds the diff in its worktree, and is told of the paths that were granted on request", async (t) => {
  const repo = started(t, [work("api"), review("check", ["api"])], { plan: { drafted: true } });
  const builder = repo.claim("TASK-api").write({ "api/a.js": "1\n", "more.js": "2\n" });
  const { openTeam } = await tsImport("../../lib/clone/team.ts", import.meta.url);
  const { grantRequested } = await tsImport("../../lib/commands/decide/scope-requests.ts", import.meta.url);
  const team = await openTeam({ cwd: builder.root, env: repo.env });
  await grantRequested(team, repo.id, builder.claim, ["more.js"], "It exports the limit");
  builder.team("finish");
  const reviewer = repo.claim("TASK-check");
  assert.match(sheetOf(reviewer), /No check ran[^#]*- `more.js`: It exports the limit/);
  assert.match(reviewer.read(/whole diff is in `(.*?)`/.exec(sheetOf(reviewer))[1]), /b\/more.js\n.*\n\+2\n/);
  assert.equal(reviewer.git("status", "--porcelain"), "");
  reviewer.team("finish", "--verdict", "pass");
});

test("a builder is offered only the result keys that it can use, and told what to read first", (t) => {
  const repo = project(t, { files: { "AGENTS.md": "Be brief.\n", "spec.md": "1\n" } });
  const told = withRecordingHost(repo);
  repo.start([work("api", { inputs: ["spec.md"], suggestedChecks: ["touch $HOME/ran"] })]);
  repo.team("run");
  const { prompt, schema } = told("TASK-api");
  assert.deepEqual(Object.keys(schema.properties), ["summary", "subject", "verdict", "risks", "questions"]);
  assert.deepEqual(schema.properties.verdict.enum, ["blocked"]);
  assert.match(prompt, /## Read first\n\n- `spec.md`\n- `AGENTS.md`\n/);
  assert.match(prompt, /team does not run them.*\n\n- `touch \$HOME\/ran`/);
  assert.ok(!repo.at(repo.env.HOME).has("ran"));
});

test("documents in an answer are refused unless they were asked for, well formed and in a plain place", (t) => {
  const repo = project(t, { files: { "docs/folder.md/kept": "1\n" } });
  withRecordingHost(repo, { documents: [{ path: "docs/folder.md", content: "x" }, { path: "docs/empty.md" }] });
  const reasonsFor = (task) => {
    repo.start([task], { goal: task.role });
    return repo.exits(3, "run", "--run", repo.id).question.text;
  };
  const asked = reasonsFor(work("notes", { role: "planner", write: ["docs/**"] }));
  for (const code of ["DOCUMENT_PLACE", "DOCUMENT_FORM"]) assert.ok(asked.includes(sentenceOf(code)), asked);
  assert.ok(reasonsFor(work("api")).includes(sentenceOf("DOCUMENT_UNASKED")));
});

test("a strict sheet limits the reading, and its review lists each criterion", (t) => {
  const tasks = [
    work("api", { write: ["a.js"], inputs: ["README.md"], acceptance: ["Fast"] }),
    review("check", ["api"]),
  ];
  const repo = started(t, tasks, { plan: { mode: "strict" } });
  const builder = repo.claim("TASK-api").write({ "a.js": "1\n" });
  assert.match(sheetOf(builder), /## Read only these\n\n- `README.md`\n/);
  builder.team("finish");
  assert.match(sheetOf(repo.claim("TASK-check")), /- TASK-api#1: Fast\n.*"criteria":\[\{"id":"TASK-api#1"/s);
});

test("sheets are Chinese if the project says so, or else if the goal or the locale is", (t) => {
  const repo = project(t);
  const headingFor = (goal, env) => {
    repo.start([work("api")], { goal });
    const { sheet } = repo.at(".", env).team("claim", "TASK-api", "--run", repo.id, "--no-worktree");
    return /^## (.*)/m.exec(repo.at("/").read(sheet))[1];
  };
  assert.equal(headingFor("给 API 加上 rate limiting"), "目标");
  assert.equal(headingFor("Translate the label 限流 in the settings page"), "Goal");
  assert.equal(headingFor("制限を追加する"), "Goal");
  assert.equal(headingFor("Add a limit", { LANG: "zh_CN.UTF-8" }), "目标");
  repo.configure({ language: "zh" });
  assert.equal(headingFor("Add a cache"), "目标");
  repo.configure({ language: "en" });
  assert.equal(headingFor("加上缓存", { TEAM_LANG: "zh" }), "Goal");
});

test("each Chinese text for agents has the placeholders and the code of its English one", async () => {
  const marks = (text) => [...new Set(text.match(/\{\w+\}|`[^`]+`/g))].sort();
  for (const area of ["sheet", "planner"]) {
    const load = async (language) =>
      (await tsImport(`../../lib/messages/${language}/${area}.ts`, import.meta.url))[area];
    const [english, chinese] = [await load("en"), await load("zh")];
    for (const [key, text] of Object.entries(english)) assert.deepEqual(marks(chinese[key]), marks(text), key);
  }
});
