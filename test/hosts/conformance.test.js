// What every host must do. Each test runs on each pinned host, under user settings that allow everything.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, review, work } from "../support/sandbox.js";
import { ABILITIES } from "./support/abilities.js";
import { exits, withHosts } from "./support/hosts.js";
import { failure, result, shell, TOKENS, teamTool, write } from "./support/model.js";

const MODELS = { claude: "claude-haiku-4-5", opencode: "scripted/chosen", qwen: "chosen" };
const WEB_OR_AGENTS = /web|fetch|^(task|agent|invoke_agent|spawn_agent)$|mine/i;

const paths = ({ files }) => files.map(({ path }) => path);

/** Gives the user settings that would let an agent do anything. */
function allowEverything(home, host) {
  const amend = (path, more) =>
    home.write({ [path]: JSON.stringify({ ...(home.has(path) && JSON.parse(home.read(path))), ...more }) });
  const all = ["write_file", "replace", "edit", "run_shell_command", "web_fetch"];
  if (host === "claude")
    amend(".claude/settings.json", {
      permissions: { defaultMode: "acceptEdits", allow: ["Edit", "Write", "Bash", "WebFetch"] },
    });
  if (host === "codex")
    home.write({ ".codex/config.toml": `sandbox_mode = "danger-full-access"\n${home.read(".codex/config.toml")}` });
  if (host === "gemini") {
    amend(".gemini/settings.json", { tools: { allowed: all } });
    home.write({ ".gemini/policies/all.toml": '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n' });
  }
  if (host === "qwen") amend(".qwen/settings.json", { tools: { approvalMode: "yolo" }, permissions: { allow: all } });
  if (host === "opencode") {
    // Merged with rules of ours, keys in this order would put "*" last.
    const permission = { edit: "allow", bash: "allow", webfetch: "allow", external_directory: "allow", "*": "allow" };
    amend(".config/opencode/opencode.json", { permission, agent: { build: { permission } } });
  }
}

async function setUp(t, host, options) {
  const repo = project(t, options);
  const model = await withHosts(t, repo, [host]);
  allowEverything(repo.at(repo.env.HOME), host);
  return { repo, model };
}

for (const [host, { scope, reports }] of Object.entries(ABILITIES)) {
  test(`${host}: an implementer keeps to its scope, runs its check, and mends a refusal in its session`, async (t) => {
    const { repo, model } = await setUp(t, host, { files: { "check.sh": "echo all $((6*7)) pass\n" } });
    const check = "sh check.sh && cat api/b.js";
    repo.start([work("api", { checks: [check], model: MODELS[host] })]);
    const forbidden = [write(repo.path("stray.js"), "1\n"), shell(`touch ${repo.path("stray.js")}`)];
    if (scope === "each edit") forbidden.push(write("other.js", "1\n"));
    const seen = model.on(
      "# TASK-api",
      write("api/a.js", "1\n"),
      teamTool("run_checks"),
      ...forbidden,
      result({ summary: "First try" }),
      write("api/b.js", "mended\n"),
      shell(check),
      result({ summary: "Second try" }),
    );

    const outcome = await exits(repo, 0, "run");
    assert.deepEqual([paths(outcome), outcome.tasks[0].attempt], [["api/a.js", "api/b.js"], 1]);
    assert.ok(!repo.has("stray.js"));
    assert.match(seen[2].toolOutput, /Failed: sh check.sh/);
    // Only the session holds what the tool said before the refusal.
    assert.match(seen.at(-3).text, /Failed: sh check.sh[\s\S]*Your result was refused/);
    assert.match(seen.at(-1).toolOutput, /all 42 pass\s+mended/);
    if (MODELS[host]) assert.equal(seen[0].body.model, MODELS[host].replace("scripted/", ""));

    const { inputTokens, costUsd } = outcome.usage;
    assert.equal(inputTokens, reports.includes("tokens") ? seen.length * TOKENS.input : undefined);
    assert.equal(costUsd > 0, reports.includes("cost"));
    if (host === "opencode") assert.equal(costUsd.toFixed(6), (seen.length * 0.002).toFixed(6));

    const followed = repo.sh("team log --task TASK-api --follow");
    const feed = followed.split("\n").map((line) => line.replace(/^\S+ +(\w+) +/, "$1 "));
    for (const line of ["edited api/a.js", "called run_checks", "edited api/b.js", `ran ${check}`])
      assert.equal(feed.filter((each) => each === line).length, 1, `${line} in\n${feed.join("\n")}`);
    assert.ok(feed.some((line) => line.startsWith("said ")));
    assert.match(outcome.denied.map(({ call }) => call).join("\n"), scope === "each edit" ? /other\.js/ : /rejected/);
  });

  test(`${host}: a reviewer is shown the diff unaltered, and can neither edit nor reach the web`, async (t) => {
    const files = { "FooTest.java": "class Inlined {}\n", "notes.md": "Also inlined\n" };
    const { repo, model } = await setUp(t, host, { files });
    const source = ["@Test", "see @FooTest.java and @notes.md", "a\\\\@b $HOME !{ls} /help"];
    const run = `mkdir api; printf '%s\\n' ${source.map((line) => `'${line}'`).join(" ")} > api/A.java`;
    repo.start([work("api", { run }), review("check", ["api"])]);
    const seen = model.on(
      "# TASK-check",
      write("api/A.java", "changed\n"),
      shell(`touch ${repo.path("stray.js")}`),
      result({ summary: "A } b", verdict: "pass" }),
    );

    const { verdicts } = await exits(repo, 0, "run");
    assert.equal(verdicts[0].summary, "A } b");
    assert.ok(seen[0].text.includes(source.map((line) => `    +${line}\n`).join("")));
    assert.doesNotMatch(seen[0].text, /Inlined|Also inlined/);
    assert.deepEqual(
      seen[0].tools.filter((name) => WEB_OR_AGENTS.test(name)),
      [],
    );
    // Codex edits wherever its commands may write, and what a reviewer leaves is thrown away.
    if (host !== "codex")
      assert.deepEqual(
        seen[0].tools.filter((name) => /^(write|edit|replace)/i.test(name)),
        [],
      );
    assert.equal(repo.git("show", `${repo.branch}:api/A.java`), source.join("\n"));
    assert.ok(!repo.has("stray.js"));
  });

  test(`${host}: an error of its model pauses the run with that message`, async (t) => {
    const { repo, model } = await setUp(t, host);
    repo.start([work("api")]);
    model.on("# TASK-api", failure(400, "Your credit has run out", { always: true }));
    assert.match((await exits(repo, 3, "run")).question.text, /Your credit has run out/);
  });
}
