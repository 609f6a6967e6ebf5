// Slips that a newcomer makes, and dead ends that they must be led out of.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gate, PACKAGE, project, review, started, work } from "../support/sandbox.js";

const printed = (repo, ...args) => {
  const { stdout, stderr } = repo.exec("team", args);
  return stderr + stdout;
};
const offered = (text, label) => new RegExp(`${label}: (.*)`).exec(text)?.[1] ?? assert.fail(text);

test("paths and task ids written with commas and no brackets are a list; prose and commands are not", (t) => {
  const repo = started(t, [
    work("a", { write: "src, {x,{y,z},w}/**，lib,", acceptance: "Fast, and small", checks: "echo a,b" }),
    work("b", { write: ["one, two.txt"] }),
    review("look", ["a"], { needs: "TASK-a, TASK-b", when: { changed: "src/**, lib/**" } }),
    gate("go", ["look"]),
  ]);
  const [a, b, look] = JSON.parse(
    repo.git("show", `${repo.branch}:.team-orchestrator/runs/${repo.id}/plan.json`),
  ).tasks;
  assert.deepEqual(a.write, ["src", "{x,{y,z},w}/**", "lib"]);
  assert.deepEqual([a.acceptance, a.checks, b.write], [["Fast, and small"], ["echo a,b"], ["one, two.txt"]]);
  assert.deepEqual(
    [look.needs, look.when.changed],
    [
      ["TASK-a", "TASK-b"],
      ["src/**", "lib/**"],
    ],
  );
});

test("a # that would cut a goal short is refused, and a comment is not", (t) => {
  const repo = project(t);
  const plan = (goal, point) =>
    repo
      .write({
        "../plan.yaml": `goal: ${goal}\ntasks:\n  - id: TASK-a #first\n    role: implementer\n    goal: Do\n    write: [a]\n    acceptance:\n      - ${point}\n`,
      })
      .path("../plan.yaml");
  const { problems } = repo.refused("INVALID_FILE", "start", plan("Fix issue #12 in parser", "Uses #fff"));
  assert.deepEqual(
    problems.map(({ code, line }) => `${code} ${line}`),
    ["CUT_BY_COMMENT 1", "CUT_BY_COMMENT 8"],
  );
  assert.equal(repo.team("start", plan('"Fix issue #12" #note', "Works # a note")).goal, "Fix issue #12");
});

test("the manual's agent file reads as it says, and a key indented under a list is reported", (t) => {
  const [, example] = /```markdown\n(.*?)```/s.exec(readFileSync(join(PACKAGE, "docs/roles.md"), "utf8"));
  const repo = project(t).write({ ".claude/agents/sec.md": example });
  const { scope, handoff_to, aliases } = repo.team("roles", "show", "@sec");
  assert.deepEqual([scope, handoff_to, aliases], [["server/**/*.py", "!server/generated/**"], [], ["sec"]]);
  repo.write({ ".claude/agents/sec.md": example.replace("\nhandoff_to", "\n  handoff_to") });
  assert.deepEqual(
    repo.team("roles").problems.map(({ code }) => code),
    ["KEY_INDENTED"],
  );
});

test("a gate that is asked again leads with what changed since its approval", (t) => {
  const text = (first, last) => `${first}\n${"same\n".repeat(12)}${last}\n`;
  const repo = started(t, [work("a"), gate("go", ["a"]), work("b", { needs: ["TASK-go"] })], {
    files: { "a/x": text("old", "old") },
  });
  repo.deliver("TASK-a", { "a/x": text("ours", "old") });
  assert.equal(repo.team("diff", "TASK-go").since, undefined);
  repo.approve("TASK-go");
  repo.commit({ "a/x": text("old", "theirs") });
  repo.team("sync");
  const { patch, since } = repo.team("diff", "TASK-go");
  assert.deepEqual([since.match(/^\+\w+/gm), patch.match(/^\+\w+/gm)], [["+theirs"], ["+ours"]]);
  assert.match(printed(repo, "diff", "TASK-go"), /since it was approved.*\+theirs.*whole change.*\+ours/s);
});

test("a failure that a commit on the base would mend points to sync", (t) => {
  const repo = project(t);
  const plan = repo.plan([work("a", { run: "./agent.sh" })]);
  assert.doesNotMatch(printed(repo, "run", plan), /team sync/);
  repo.commit({ "agent.sh": "#!/bin/sh\nmkdir a && touch a/x\n" });
  repo.team("resume");
  repo.sh(offered(printed(repo, "run"), "bring them in first"));
  repo.team("resume");
  assert.equal(repo.team("run").state, "complete");
});

test("running an edited plan names the run that is still open", (t) => {
  const repo = started(t, [work("a")]);
  repo.sh(offered(printed(repo, "run", repo.plan([work("b")])), "To end one"));
  assert.equal(repo.team("status", "--run", repo.id).state, "cancelled");
});

test("a refusal's report names the worktree, and offers to allow the stray files", (t) => {
  const repo = project(t);
  const text = printed(repo, "run", repo.plan([work("a", { run: "mkdir a && touch a/x 'my notes' ./-n" })]));
  assert.ok(repo.at(/is still in (.*)/.exec(text)[1]).has("my notes"));
  repo.sh(offered(text, "outside its scope"));
  repo.team("resume");
  assert.equal(repo.team("run").state, "complete");
});

test("a run that waits for the user's own claim says how to end it, and a landed one takes no member", (t) => {
  const repo = started(t, [work("a")]);
  repo.claim("TASK-a");
  repo.sh(offered(printed(repo, "run"), "To give it up"));
  repo.claim("TASK-a").write({ "a/x": "1" });
  const text = printed(repo, "run");
  assert.doesNotMatch(text, /Others hold|team run/);
  repo.sh(offered(text, "To hand it off"));
  repo.team("land");
  repo.refused("RUN_LANDED", "bind", "implementer");
});

test("--output refuses an unknown ending, and replaces a file only with --force", (t) => {
  const repo = started(t, [work("a")]);
  for (const command of [["graph"], ["report"], ["roles", "panel"]]) repo.exits(2, ...command, "-o", "out.pdf");
  repo.paste(repo.refused("OUTPUT_EXISTS", "report", "-o", "README.md"));
  repo.refused("OUTPUT_EXISTS", "graph", "--format", "mermaid", "-o", "README.md");
  repo.refused("OUTPUT_IS_FOLDER", "graph", "-o", "..");
  assert.deepEqual([repo.has("out.pdf"), repo.read("README.md")], [false, "# Demo\n"]);
  repo.team("report", "-o", "README.md", "--force");
  assert.match(repo.read("README.md"), /TASK-a/);
});

test("clean says how to discard the work that it keeps", (t) => {
  const repo = started(t, [work("a")]);
  const worktree = repo.claim("TASK-a").write({ "a/x": "1" });
  repo.team("release", "TASK-a");
  repo.sh(/for good:\n(.*)/.exec(printed(repo, "clean"))[1]);
  assert.deepEqual([worktree.has("."), repo.team("clean").kept], [false, []]);
});
