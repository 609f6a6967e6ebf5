import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, review, work } from "../support/sandbox.js";

const frozen = (repo, run) => JSON.parse(repo.git("show", `team/run/${run}:.team-orchestrator/runs/${run}/plan.json`));

test("a bad plan reports all its problems with file and line, and nothing is written", (t) => {
  const repo = project(t).write({
    "plan.yaml": `goal: Broken
final: TASK-b
tasks:
  - id: TASK-a
    role: implementor
    goal: A
    needs: [TASK-b]
  - id: TASK-b
    role: planner
    goal: B
    needs: [TASK-a, TASK-cc]
    acceptence: [Works]
  - id: TASK-c
    role: reviewer
    write: [lib/**]
`,
  });
  const before = repo.sh("git count-objects; git for-each-ref");
  const { problems } = repo.refused("INVALID_PLAN", "start", "plan.yaml");
  assert.deepEqual(
    problems.map(({ file, line, code }) => `${file}:${line} ${code}`),
    [
      "plan.yaml:5 UNKNOWN_ROLE",
      "plan.yaml:7 CYCLE",
      "plan.yaml:11 NO_SUCH_TASK",
      "plan.yaml:12 UNKNOWN_KEY",
      "plan.yaml:13 KEY_MISSING",
      "plan.yaml:13 NOT_LEADING_TO_FINAL",
      "plan.yaml:15 CLASS_WRITES",
    ],
  );
  const text = problems.map(({ summary }) => summary).join("\n");
  for (const hint of ["implementer", "TASK-a -> TASK-b -> TASK-a", "Did you mean TASK-c?", "Did you mean acceptance?"])
    assert.ok(text.includes(hint), hint);
  assert.equal(repo.sh("git count-objects; git for-each-ref"), before);
});

test("each kind of unsound plan is named", (t) => {
  const repo = project(t);
  const when = { task: "TASK-a", fact: "risky" };
  const cases = [
    ["DUPLICATE_TASK", [work("a"), work("A", { needs: ["TASK-a"] })]],
    ["BAD_FORM", [work("../a", { write: [] })]],
    ["FINAL_MISSING", [work("a"), work("b")]],
    ["FINAL_SKIPPABLE", [work("a"), work("b", { when })]],
    ["FINAL_SKIPPABLE", [work("a"), work("b", { when }), review("r", ["b"])]],
    ["OWN_FACT", [work("a"), review("r", ["a"], { when }), gate("g", ["r"])]],
    [
      "OWN_FACT",
      [work("a"), work("b", { when }), review("r", ["a"], { when: { task: "TASK-b", fact: "x" } }), gate("g", ["r"])],
    ],
    ["NOT_UPSTREAM", [work("a"), work("b"), review("r", ["a"], { reworkTo: "TASK-b" }), gate("g", ["r", "b"])]],
    ["KEY_NOT_FOR_KIND", [work("a"), gate("g", ["a"], { run: "true" })]],
    ["NOTHING_TO_REVIEW", [review("r", [])]],
    ["OUTSIDE_PROJECT", [work("a", { write: ["../other/**"] })]],
    ["OUTSIDE_PROJECT", [work("a", { inputs: ["C:\\secrets.txt"] })]],
    ["PROTOCOL_PATH", [work("a", { outputs: [".git/hooks/pre-commit"] })]],
    ["INPUT_MISSING", [work("a", { inputs: ["REDME.md"] })]],
    ["NAME_NEEDED", [work("a", { outputs: ["lib/*.js"] })]],
    ["STRICT_GLOB", [work("a")], { mode: "strict" }],
    ["GLOB_TOO_COMPLEX", [work("a", { write: ["*a*a*a*a*a*a*b"] })]],
    ["TOO_MANY_TASKS", Array.from({ length: 10_001 }, () => 0)],
  ];
  for (const [code, tasks, more] of cases)
    assert.deepEqual(repo.refused("INVALID_PLAN", "start", repo.plan(tasks, more)).codes, [code]);
});

test("a plan as people type it reads like a clean one", (t) => {
  const repo = project(t, { files: { "lib/app.js": "1" } });
  const clean = repo.start(
    [work("a", { inputs: ["lib/app.js"], write: ["lib", "test/**"], checks: ["true"] }), review("r", ["a"])],
    { mode: "smart", maxRework: 1 },
  );
  const typed = String.raw`goal: "Test the thing "
mode: SMART
maxRework: "1"
tasks:
  - id: "TASK-a "
    role: implementer   
    goal: Build a
    inputs: .\lib\
    write: [./lib/, 'test\**']
    checks: true
    needs:
  - { id: TASK-r, kind: Review, role: reviewer, goal: Review for r, reviews: TASK-a }
`;
  repo.write({ "../typed.yml": `\ufeff${typed.replaceAll("\n", "\r\n")}` });
  assert.deepEqual(frozen(repo, repo.team("start", "../typed.yml").run), frozen(repo, clean));
  repo.write({ "../pasted.yml": `\`\`\`yaml\n${typed}\`\`\`\n`.replaceAll("\n", "\r") });
  assert.deepEqual(frozen(repo, repo.team("start", "../pasted.yml").run), frozen(repo, clean));
});

test("a file that cannot be read is refused with its cause", (t) => {
  const repo = project(t);
  const task = "goal: g\ntasks:\n  - id: a\n    role: implementer\n    goal: g\n";
  const bomb = Array.from(
    { length: 9 },
    (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : "x")}]`,
  ).join("\n");
  const cases = [
    ["NOT_UTF8", Buffer.from(`\ufeff${task}`, "utf16le")],
    ["NEEDS_QUOTES", `${task}    write:\n      - **/*.js\n`],
    ["NEEDS_QUOTES", `${task}    write:\n      - lib\n      - !lib/generated\n`],
    ["SYNTAX", `${task}    goal: twice\n`],
    ["SYNTAX", '{ "goal": "g", "tasks": ['],
    ["SYNTAX", bomb],
    ["SLASH_COMMENT", '{\n  // The plan\n  "goal": "g"\n}'],
    ["NO_BREAK_SPACE", task.replace("goal: ", "goal:\u00a0")],
    ["TOO_DEEP", `a: ${"[".repeat(100_000)}`],
    ["TOO_LARGE", "#".repeat(17 * 1024 * 1024)],
  ];
  for (const [code, content] of cases)
    assert.deepEqual(repo.write({ "../plan.yaml": content }).refused("INVALID_FILE", "start", "../plan.yaml").codes, [
      code,
    ]);
  for (const content of [
    "",
    "[]",
    "null",
    "just words",
    `{"goal":"g","tasks":[${"[".repeat(50_000)}${"]".repeat(50_000)}]}`,
  ]) {
    assert.match(repo.write({ "../plan.yaml": content }).exits(1, "start", "../plan.yaml").error.code, /^INVALID_/);
  }
});

test("a result as agents write it is read, or refused with its line", (t) => {
  const repo = project(t);
  repo.start([work("a"), review("r", ["a"])]);
  repo.deliver("TASK-a", { "a/x": "1" });
  const reviewer = repo.claim("TASK-r");
  const submit = (text) => reviewer.at("/").write({ [reviewer.claim.result]: text });
  submit('{\n  "summary": "Fine",\n  "verdikt": "pass"\n}');
  assert.deepEqual(
    reviewer.refused("HANDOFF_REFUSED", "finish").problems.map(({ code, line }) => [code, line]),
    [["UNKNOWN_KEY", 3]],
  );
  submit(JSON.stringify({ summary: "x".repeat(2 ** 20), verdict: "pass" }));
  assert.deepEqual(reviewer.refused("HANDOFF_REFUSED", "finish").codes, ["TOO_LARGE"]);
  submit(
    '\ufeff{ "summary": "No", "verdict": "Rework ", "facts": null, "issues": [{ "message": "m", "path": ".\\\\a\\\\x", "line": "1" }] }\r\n',
  );
  reviewer.team("finish");
  assert.match(repo.sh(`cat '${repo.claim("TASK-a").claim.sheet}'`), /at `a\/x:1`: m/);
});

test("an empty file is called empty, and a number may be in quotes", (t) => {
  const repo = project(t, { config: { limits: { budget: "2.5" } } }).write({ "../plan.yaml": "\n" });
  assert.match(repo.refused("INVALID_PLAN", "start", "../plan.yaml").detail, /:1: The document is empty\.$/);
});

test("a goal's accents name its folder alike, however they are encoded", (t) => {
  const repo = project(t);
  const folderOf = (goal) =>
    repo.team("start", repo.plan([work("a")], { goal })).artifacts.slice("docs/artifacts/2000-01-01-".length, -7);
  assert.deepEqual(["Café crème", "Café crème".normalize("NFD")].map(folderOf), ["café-crème", "café-crème"]);
});
