// What a handoff accepts, and what becomes of the files that it leaves out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, started, work } from "../support/sandbox.js";

test("a task that changes nothing is refused, unless it says why", (t) => {
  const repo = started(t, [work("a", { run: "echo 'Out of credit'" })]);
  assert.match(repo.exits(3, "run").question.text, /changed no file and gave no reason/);
  const agent = repo.at(repo.team("status").tasks[0].worktree);
  repo.team("resume");
  assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish").codes, ["NOTHING_DONE"]);
  assert.match(agent.sh("team finish --summary 'It was there already'"), /It changed nothing: It was there already/);
  assert.deepEqual(repo.team("run").unchanged, [{ task: "TASK-a", summary: "It was there already" }]);
  assert.match(repo.sh("team report --format markdown"), /done, changed nothing/);
  repo.team("verify");
});

test("thousands of stray files make a short refusal that still names every place", (t) => {
  const repo = started(t, [
    work("a", { run: "mkdir -p junk/deep; touch zebra; cd junk/deep; seq 2000 | xargs touch" }),
  ]);
  const { question } = repo.exits(3, "run");
  assert.match(question.summary, /1995 more at junk\/deep\/\n.*1 more at zebra/);
  assert.ok(question.summary.length < 1500);
  assert.ok(repo.git("log", "-1", "-p", repo.branch).length < 10_000);
  repo.team("resume");
  const { codes } = repo.at(repo.team("status").tasks[0].worktree).refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(codes, [...Array(5).fill("OUT_OF_SCOPE"), "MORE_IN_FOLDER", "MORE_IN_FOLDER"]);
});

test("a refusal counts the problems that it has no room for", (t) => {
  const repo = project(t);
  const tasks = Array.from({ length: 80 }, (_, index) => work(`t${index}`, { colour: "red" }));
  const { codes, detail } = repo.refused("INVALID_PLAN", "start", repo.plan(tasks));
  assert.deepEqual(codes, ["FINAL_MISSING", ...Array(50).fill("UNKNOWN_KEY"), "MORE_PROBLEMS"]);
  assert.match(detail, /30 more of that kind/);
});

test("ignored files that an agent wrote are named and kept; dependencies and build output are not", (t) => {
  const checks = ["mkdir -p src/made/lib; echo x > src/made/lib/by-check.js"];
  const repo = started(t, [work("a", { write: ["**"], checks })], {
    files: { ".gitignore": "lib/\nbuild/\nnode_modules/\n*.log\n*.local\n" },
    config: { worktrees: { setup: "mkdir lib; echo x > lib/by-setup.js" } },
  });
  const sources = { "src/build/rules.js": "rules\n", "src/lib/helper.js": "helper\n", "src/notes.local": "notes\n" };
  repo.claim("TASK-a").write(sources).team("finish", "--verdict", "blocked", "--question", "Go on?");
  repo.team("resume", "--answer", "Yes");

  const agent = repo.claim("TASK-a");
  assert.equal(agent.read("src/lib/helper.js"), "helper\n");
  agent.write({ "src/main.js": 'import "./lib/helper.js";\nimport "./build/rules.js";\n' });
  agent.write({ "build/main.js": "", "src/node_modules/x/index.js": "", "src/debug.log": "" });
  const { problems } = agent.refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(
    problems.map(({ code, path }) => `${code} ${path}`),
    ["IGNORED_SOURCE src/build", "IGNORED_SOURCE src/lib"],
  );
  agent.sh(/git add \S+ -- \S+(?=\. )/.exec(problems[1].summary)[0]);
  const { files, ignored } = agent.team("finish");
  assert.deepEqual(files, ["src/lib/helper.js", "src/main.js"]);
  assert.deepEqual(ignored.paths, ["src/build/rules.js", "src/notes.local"]);
  assert.deepEqual(repo.team("run").ignored, [ignored]);
  repo.team("land");
  assert.equal(agent.has("."), false);
  assert.equal(repo.at(ignored.folder).read("src/notes.local"), "notes\n");
});

test("an ignored file that nothing mentions does not hold a handoff up, also in a new or an ignored folder", (t) => {
  const repo = started(t, [work("a", { write: ["a", "lib/new"] })], { files: { ".gitignore": "lib/\n" } });
  const files = { "a/new/main.js": "1\n", "a/new/lib/x.js": "2\n", "lib/new/y.js": "3\n", "lib/other.js": "4\n" };
  const shown = repo.claim("TASK-a").write(files).sh("team finish");
  assert.match(shown, /git ignores them\. Copies are in \S+\n {2}a\/new\/lib\/x\.js\n {2}lib\/new\/y\.js\nThe run/);
});

test("a file cannot be handed off where another task has since made a folder", (t) => {
  const write = ["notes", "notes/today"];
  const repo = started(
    t,
    [work("a", { write: ["notes"] }), work("b", { write: ["notes/today"] }), gate("g", ["a", "b"])],
    {
      config: { shared: write },
    },
  );
  const agent = repo.claim("TASK-a").write({ notes: "a file\n" });
  repo.deliver("TASK-b", { "notes/today": "in a folder\n" });
  agent.refused("PATH_CLASH", "finish");
});

test("a plan that writes into an ignored docs/ is refused before it starts", (t) => {
  const repo = project(t, { files: { "docs/kept.md": "old\n" } });
  repo.commit({ ".gitignore": "docs/\n" });
  const plan = repo.plan([
    work("a", { outputs: ["$TEAM_ARTIFACTS/design.md", "docs/kept.md"], write: ["docs/new/**", "docs/**"] }),
  ]);
  const { codes, detail } = repo.refused("INVALID_PLAN", "start", plan);
  assert.deepEqual(codes, ["OUTPUT_IGNORED", "OUTPUT_IGNORED"]);
  assert.match(detail, /design\.md because of the rule \.gitignore:1:docs\//);
  repo.commit({ ".gitignore": "docs/*\n!docs/artifacts\n!docs/new\n" });
  repo.team("start", plan);
});

test("what a failed check left in scope is not handed off, unless the agent writes it too", (t) => {
  const checks = ["test -e a/ok || { echo x > a/report.xml; echo x > a/snapshot; false; }"];
  const agent = started(t, [work("a", { checks })])
    .claim("TASK-a")
    .write({ "a/code": "code\n" });
  agent.refused("HANDOFF_REFUSED", "finish");
  agent.refused("HANDOFF_REFUSED", "finish");
  const { files, leftByChecks } = agent.write({ "a/ok": "", "a/snapshot": "x\n" }).team("finish");
  assert.deepEqual(files, ["a/code", "a/ok", "a/snapshot"]);
  assert.deepEqual(leftByChecks, ["a/report.xml"]);
});

test("a file that was committed before its line-end rule is no change", (t) => {
  const repo = project(t, { files: { "run.bat": "one\r\n", "mixed.bat": "one\r\ntwo\n", "a/own.bat": "one\r\n" } });
  repo.commit({ ".gitattributes": "*.bat text eol=crlf\n" });
  repo.start([work("a")]);
  const agent = repo.claim("TASK-a").write({ "a/own.bat": "one\r\ntwo\r\n" });
  agent.sh("touch *.bat; git commit -qam 'feat: add a line'");
  assert.match(agent.git("show", "--name-only"), /mixed\.bat\nrun\.bat/);
  assert.deepEqual(agent.team("finish").files, ["a/own.bat"]);
});

test("work inside a repository that the agent made is saved as files", (t) => {
  const repo = started(t, [work("a")]);
  const agent = repo.claim("TASK-a").write({ "a/web/app.js": "1\n", "a/web/in/b.js": "2\n", "a/new/c.js": "3\n" });
  agent.sh("git init -q a/web/in; git init -q a/new; cd a/web; git init -q; git add app.js; git commit -qm init");
  agent.sh("git add a/web 2>/dev/null");
  agent.team("finish", "--verdict", "blocked", "--question", "Which port?");
  repo.team("resume", "--answer", "80");
  assert.deepEqual(repo.deliver("TASK-a").files, ["a/new/c.js", "a/web/app.js", "a/web/in/b.js"]);
});

test("after a move or a rename, work is handed off or saved, or the person is told how to find it", (t) => {
  const before = started(t, [work("a"), work("b"), work("c"), gate("g", ["a", "b", "c"])]);
  const [a] = ["a", "b", "c"].map((name) => before.claim(`TASK-${name}`).write({ [`${name}/f`]: name }));
  const outer = before.at("..");
  outer.sh("mv app.team/*/TASK-c.1 elsewhere; mv app shop; mv app.team shop.team");
  const repo = outer.at("shop");

  const lost = repo.refused("WORKTREE_MOVED", "release", "TASK-c");
  assert.deepEqual(repo.team("clean").removed, []);
  assert.deepEqual(repo.team("finish", "TASK-a", "--token", a.claim.token).files, ["a/f"]);
  assert.deepEqual(outer.at(`shop.team/${before.id}/TASK-b.1`).team("finish").files, ["b/f"]);
  repo.paste({ action: lost.action.replace("NEW_FOLDER", "../elsewhere") });
  assert.equal(repo.git("show", `${repo.team("release", "TASK-c").saved}:c/f`), "c");
});

test("a moved worktree that git has pruned is named at its release, and its files stay", (t) => {
  const before = started(t, [work("a")]);
  before.claim("TASK-a").write({ "a/f": "a" });
  before.at("..").sh("mkdir new && mv app app.team new && git -C new/app worktree prune");
  const repo = before.at("../new/app");
  const { unsaved } = repo.team("release", "TASK-a");
  repo.team("clean");
  repo.team("doctor", "--fix");
  assert.equal(repo.at(unsaved).read("a/f"), "a");
});

test("a commit that hands off must hold all the work, and must have passed the project's hook", (t) => {
  const repo = started(t, [work("a")]);
  repo.refused("TOKEN_NEEDED", "finish");
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" });
  const agent = repo.claim("TASK-a").write({ "a/one": "1\n" });
  agent.sh("git add a; git commit -q --no-verify -m 'feat: one'");
  agent.write({ "a/two": "2\n", [agent.claim.result.slice(agent.root.length + 1)]: '{"summary": "Done"}' });
  agent.git("add", agent.claim.result);
  const { stderr } = agent.exec("git", ["commit", "-m", "feat: done"]);
  assert.match(stderr, /git add -- a\/two/, "LEFT_OUT");
  assert.match(stderr, /git reset --soft/, "HOOKS_SKIPPED");
});
