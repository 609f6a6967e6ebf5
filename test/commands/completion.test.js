import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { agent } from "../support/agent-files.js";
import { onPath, sandbox, started, work } from "../support/sandbox.js";

const FILES = {
  ...agent("security", "aliases: [安审]", "description: Finds holes: all"),
  ".claude/agents/odd.md": "---\nname: Odd $(touch pwned) one\n---\n",
};
const withRun = (t) => started(t, [work("api"), work("app", { needs: ["TASK-api"] })], { files: FILES });
const needs = (shell) => ({ skip: !onPath(shell) && `${shell} is not installed` });

function inShell(repo, shell, script, ...args) {
  if (!repo.has(`../bin/${shell}`)) symlinkSync(onPath(shell), repo.path("../bin", shell));
  const { status, stdout, stderr } = repo.exec(shell, ["-c", script, ...args]);
  assert.equal(status, 0, stderr);
  return stdout.split(/\r?\n/).filter(Boolean);
}

test("bash completes commands, options, choices, runs, tasks and roles", (t) => {
  const repo = withRun(t);
  const script = `eval "$(team completion bash)"; COMP_LINE=$0; COMP_POINT=\${#0}; _team; printf '%s\\n' "\${COMPREPLY[@]}"`;
  const expected = {
    "team rou": ["route"],
    "team route --sta": ["--staged"],
    "team roles li": ["list", "lint"],
    "team auth grant --action re": ["review", "rework"],
    "team status --run ": [repo.id],
    "team status --run=R": [repo.id],
    [`team --run ${repo.id} claim --json TASK-a`]: ["TASK-api", "TASK-app"],
    "team resume --to TASK-app": ["TASK-app"],
    "team roles show @安": ["@安审"],
    "team roles show Odd": ["Odd\\ \\$\\(touch\\ pwned\\)\\ one"],
    'team run "ask @sec': ["ask @security"],
    'team run "ask @{Odd': ["ask @{Odd \\$(touch pwned) one}"],
    "team run --host co": ["codex", "copilot", "codebuddy"],
    "team start ": [],
  };
  for (const [line, replies] of Object.entries(expected))
    assert.deepEqual(inShell(repo, "bash", script, line), replies, line);
  assert.ok(!repo.has("pwned"));
});

test("outside a repository, completion offers nothing and says nothing", (t) => {
  assert.deepEqual(sandbox(t).exec("team", ["completion", "bash", "--line=team claim "]), {
    status: 0,
    stdout: "",
    stderr: "",
  });
});

test("fish completes with descriptions, and falls back on files", needs("fish"), (t) => {
  const repo = withRun(t).write({ "plan.yaml": "" });
  const complete = (line) => inShell(repo, "fish", "team completion fish | source; complete -C $argv[1]", line);
  assert.deepEqual(complete("team claim "), ["TASK-api\tBuild api", "TASK-app\tBuild app"]);
  assert.deepEqual(complete("team roles show @sec"), ["@security\tFinds holes: all"]);
  assert.match(complete("team start pla")[0], /^plan\.yaml/);
});

test("zsh completes the line when Tab is pressed", needs("zsh"), (t) => {
  const repo = withRun(t).write({ "plan.yaml": "" });
  const setUp = `eval "$(team completion zsh)"; show() { print -r -- "<$BUFFER>" >> ../lines; BUFFER= }; zle -N show; bindkey ^T show`;
  repo.write({ "../home/.zshrc": `${setUp}\n` });
  const typed = ["team roles show Odd", "team roles show @sec", 'team run "ask @sec', "team start pla"];
  const script = `zmodload zsh/zpty; zpty z zsh -d -i
    for line in "$@"; do zpty -w -n z "$line"$'\\t\\x14'; done
    zpty -w z exit; zpty -r z > /dev/null; cat ../lines`;
  assert.deepEqual(inShell(repo, "zsh", script, "zsh", ...typed), [
    "<team roles show Odd\\ \\$\\(touch\\ pwned\\)\\ one >",
    "<team roles show @security >",
    '<team run "ask @security" >',
    "<team start plan.yaml >",
  ]);
});
