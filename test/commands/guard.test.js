import assert from "node:assert/strict";
import { test } from "node:test";
import { repository, review, sandbox, started, work } from "../support/sandbox.js";

/** The reason for which the hook denies a call from a session in `folder`; undefined if it stays silent. */
function denial(folder, input) {
  const call = { hook_event_name: "PreToolUse", cwd: folder.root, tool_input: input };
  const { status, stdout, stderr } = folder.exec("team", ["guard"], { input: JSON.stringify(call) });
  assert.deepEqual([status, stderr], [0, ""]);
  if (stdout === "") return undefined;
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  assert.equal(permissionDecision, "deny");
  return permissionDecisionReason;
}

const edit = (folder, path) => denial(folder, { file_path: path });

test("an edit is denied if the handoff would refuse it, and only then", (t) => {
  const files = { ".gitignore": "build/\n.claude/\n", "README.md": "# Demo\n" };
  const repo = started(t, [work("api")], { files });
  const api = repo.claim("TASK-api");
  for (const path of ["api/new/a.js", api.path("api/a.js"), api.claim.result, "build/out.js", repo.path("../notes.md")])
    assert.equal(edit(api, path), undefined, path);
  assert.match(edit(api, "api/../README.md"), /README\.md is outside the scope of TASK-api/);
  assert.match(edit(api, "api/AGENTS.md"), /configures/);
  assert.match(edit(api, ".claude/settings.local.json"), /outside the scope/);
  assert.match(edit(api, api.claim.sheet), /own state/);
  assert.match(denial(api, { notebook_path: "a.ipynb" }), /a\.ipynb/);
  repo.team("allow", "TASK-api", "README.md");
  assert.equal(edit(api, "README.md"), undefined);
});

test("an agent is kept out of the user's checkout and other worktrees, also through links", (t) => {
  const repo = started(t, [work("api"), work("db"), review("check", ["api", "db"])]);
  const [api, db] = [repo.claim("TASK-api"), repo.claim("TASK-db")];
  api.sh(`mkdir api && ln -s ../README.md api/link && ln -s ../absent.md api/dangling && ln -s ${repo.root} api/out`);
  for (const path of [repo.path("api/a.js"), repo.path(".git/config"), db.path("db/a.js"), "api/out/a.js"])
    assert.match(edit(api, path), /not in this attempt's worktree/, path);
  assert.match(edit(api.at("api"), "link"), /README\.md is outside/);
  assert.match(edit(api, "api/dangling"), /absent\.md is outside/);

  // A Manager's subagent works from the checkout.
  assert.equal(edit(repo, db.path("db/a.js")), undefined);
  assert.match(edit(repo, db.path("api/a.js")), /outside the scope of TASK-db/);
});

test("every path of a patch is judged", (t) => {
  const api = started(t, [work("api")]).claim("TASK-api");
  const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\r\n");
  assert.equal(denial(api, { command: patch("*** Add File: api/a b.js", "+*** Delete File: README.md") }), undefined);
  const command = patch(
    "*** Add File: added.js",
    "+x",
    "*** Update File: api/a.js",
    "*** Move to: moved.js",
    " *** Delete File: README.md",
  );
  assert.deepEqual(denial(api, { command }).match(/^\S+(?= is outside)/gm), ["added.js", "moved.js", "README.md"]);
  const input = JSON.stringify({ hook_event_name: "BeforeTool", cwd: api.root, tool_input: { patchText: command } });
  assert.equal(JSON.parse(api.exec("team", ["guard"], { input }).stdout).decision, "deny");
});

test("outside an open attempt the hook is silent and needs no git", (t) => {
  const repo = started(t, [work("api")]);
  const api = repo.claim("TASK-api");
  repo.team("release", "TASK-api");
  assert.equal(edit(api, "README.md"), undefined);
  for (const folder of [repo, repository(t), sandbox(t)]) {
    folder.at(folder.env.PATH).write({ git: null });
    assert.equal(edit(folder, "README.md"), undefined);
  }
});

test("input that is no tool call fails without the exit code that would block the edit", (t) => {
  const { status, stderr } = sandbox(t).exec("team", ["guard"], { input: "nonsense" });
  assert.equal(status, 1);
  assert.match(stderr, /NOT_A_TOOL_CALL/);
});

test("a Codex subagent whose role only reads cannot patch, and each denial has a code", (t) => {
  const repo = started(t, [work("api")]);
  repo.team("setup", "codex");
  const codesOf = (folder, call) => {
    const input = JSON.stringify({ cwd: folder.root, tool_name: "apply_patch", ...call });
    const { hookSpecificOutput } = JSON.parse(folder.exec("team", ["guard"], { input }).stdout);
    return hookSpecificOutput.permissionDecisionReason.match(/(?<=\[)[A-Z_]+(?=\]$)/gm);
  };
  assert.deepEqual(codesOf(repo, { agent_type: "team-planner" }), ["READ_ONLY_AGENT"]);
  assert.deepEqual(codesOf(repo.claim("TASK-api"), { tool_input: { file_path: repo.path("a") } }), [
    "OUTSIDE_WORKTREE",
  ]);
});
