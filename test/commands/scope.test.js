import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, review, started, work } from "../support/sandbox.js";

const files = {
  "lib/a.js": "a",
  "lib/Case.js": "c",
  "other/b.js": "b",
  "lib/inner/.team-orchestrator/project.json": "{}",
  "lib/inner/x": "x",
};

test("every kind of change outside a scope is refused, all at once, and the files stay", (t) => {
  const repo = started(
    t,
    [work("a", { write: ["lib", "!lib/generated/**"], outputs: ["lib/new.js"], checks: ["echo broken; false"] })],
    { files: { ...files, "other/gone": "1", "other/tool": "1" } },
  );
  const agent = repo
    .claim("TASK-a")
    .write({ "added.js": "1", "other/gone": null, "lib/GENERATED/x.js": "1", "library/x": "1" });
  agent.sh("chmod +x other/tool && git mv other/b.js lib/b.js && git commit -qm sneak --no-verify");
  const { problems, detail } = agent.refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(
    problems.map(({ code, summary }) => (code === "OUT_OF_SCOPE" ? summary.split(" ")[0] : code)),
    [
      "added.js",
      "lib/GENERATED/x.js",
      "library/x",
      "other/b.js",
      "other/gone",
      "other/tool",
      "OUTPUT_MISSING",
      "CHECK_FAILED",
    ],
  );
  assert.match(detail, /^broken$/m);
  assert.deepEqual([repo.states().a, agent.read("added.js")], ["claimed", "1"]);
});

test("some changes are refused even under **", (t) => {
  const repo = started(t, [work("a", { write: ["**"] })], { files });
  const agent = repo.claim("TASK-a");
  const cases = [
    ["ln -s /etc/passwd link", "LINK_OUTSIDE"],
    ["ln -s ../../elsewhere lib/link", "LINK_OUTSIDE"],
    ["ln -s ../other lib/hop && ln -s hop/../.. lib/link", "LINK_OUTSIDE"],
    ["ln -s loop loop", "LINK_OUTSIDE"],
    ["ln -s ../.git/config lib/link", "LINK_PROTECTED"],
    ["ln -s ../.claude lib/link", "LINK_PROTECTED"],
    ["git init -q sub && git -C sub commit -q --allow-empty -m x", "SUBMODULE"],
    ["git init -q sub && touch sub/file", "CANNOT_STAGE"],
    ["echo y > lib/inner/x", "NESTED_PROJECT"],
    ["echo more >> .team-orchestrator/roles/implementer.md", "PROTOCOL_PATH"],
    ["mkdir .husky && touch .husky/pre-commit", "CONFIGURATION_PATH"],
    ["mkdir .Claude && touch .Claude/settings.json", "CONFIGURATION_PATH"],
    ["touch lib/AGENTS.md", "CONFIGURATION_PATH"],
  ];
  if (!agent.has("lib/CASE.js"))
    cases.push(["touch lib/case.js", "CASE_TWIN"], ["mkdir LIB && touch LIB/x", "CASE_TWIN"]);
  for (const [command, code] of cases) {
    agent.sh(command);
    assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish").codes, [code], command);
    agent.sh("git reset -q --hard && git clean -ffdq");
  }
  agent.sh("ln -s ../other/b.js lib/link");
  assert.deepEqual(agent.team("finish").files, ["lib/link"]);
});

test("configuration is writable where a task names it, and odd file names are just names", (t) => {
  const odd = [
    "app/[id]/(auth)/page.js",
    "app/[id]/sp ace",
    "app/[id]/-dash",
    "app/[id]/中文.md",
    "app/[id]/new\nline",
    "__proto__",
  ];
  const repo = started(t, [work("a", { write: [".husky/pre-commit", "app/[id]/**", "__proto__"] })]);
  const agent = repo
    .claim("TASK-a")
    .write(Object.fromEntries([...odd, ".husky/pre-commit", "app/i/x"].map((path) => [path, "1"])));
  assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish").codes, ["OUT_OF_SCOPE"]);
  assert.equal(agent.write({ "app/i": null }).team("finish").files.length, odd.length + 1);
  repo.team("land");
  for (const path of odd) assert.equal(repo.read(path), "1");
});

test("a reviewer writes its own document and nothing else, and nobody writes it in its place", (t) => {
  const repo = started(t, [work("a", { write: ["**"] }), review("check", ["a"], { outputs: ["docs/review.md"] })]);
  const builder = repo.claim("TASK-a").write({ "docs/review.md": "Perfect" });
  assert.deepEqual(builder.refused("HANDOFF_REFUSED", "finish").codes, ["REVIEW_DOCUMENT"]);
  builder.write({ docs: null, "a/x": "1" }).team("finish");
  const reviewer = repo.claim("TASK-check").write({ "docs/review.md": "Fine", "a/x": "fixed it myself" });
  assert.deepEqual(reviewer.refused("HANDOFF_REFUSED", "finish").codes, ["VERDICT_MISSING", "OUT_OF_SCOPE"]);
});

test("tasks whose scopes may overlap take turns, and next says why", (t) => {
  const repo = started(t, [
    work("a", { write: ["lib/**"] }),
    work("b", { write: ["LIB/*.js"] }),
    work("c"),
    gate("ship", ["a", "b", "c"]),
  ]);
  const agent = repo.claim("TASK-a");
  const { tasks, waiting } = repo.team("next");
  assert.deepEqual(
    tasks.map(({ id }) => id),
    ["TASK-c"],
  );
  assert.deepEqual(waiting, [{ id: "TASK-b", reason: "takes turns with TASK-a, which may write the same files" }]);
  repo.refused("NOT_READY", "claim", "TASK-b");
  agent.team("finish", "--summary", "Nothing to change");
  assert.equal(repo.states().b, "ready");
});

test("strict mode runs one task at a time", (t) => {
  const named = (name) => work(name, { write: [], outputs: [`${name}.txt`] });
  const repo = started(t, [named("a"), named("b"), gate("ship", ["a", "b"])], { plan: { mode: "strict" } });
  assert.equal(repo.team("next").tasks.length, 1);
  repo.claim("TASK-a");
  assert.match(repo.refused("NOT_READY", "claim", "TASK-b").summary, /strict/);
});

test("what a check leaves behind is not counted as the agent's work", (t) => {
  const repo = started(t, [work("a", { checks: ["date > coverage.txt; test -f a/done"] })]);
  const agent = repo.claim("TASK-a");
  assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish").codes, ["CHECK_FAILED"]);
  assert.deepEqual(agent.write({ "a/done": "" }).team("finish").files, ["a/done"]);
});
