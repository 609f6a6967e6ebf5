import assert from "node:assert/strict";
import { test } from "node:test";
import { project, review, work } from "../support/sandbox.js";
import { exits, withHosts } from "./support/hosts.js";
import { result, teamTool, write } from "./support/model.js";

test("one run has three vendors: Gemini CLI plans, Claude Code builds, Codex reviews", async (t) => {
  const roles = { planner: { host: "gemini" }, implementer: { host: "claude" }, reviewer: { host: "codex" } };
  const repo = project(t, { config: { roles } });
  const model = await withHosts(t, repo, ["claude", "codex", "gemini"]);
  const plan = { goal: "Limit the rate", tasks: [work("api"), review("check", ["api"])] };
  const scenes = [
    model.on("# Draft a plan", result({ plan })),
    model.on("# TASK-api", write("api/limit.js", "limit(5);\n"), result({ summary: "Add a limit" })),
    model.on("# TASK-check", result({ summary: "Sound", verdict: "pass" })),
  ];
  await exits(repo, 0, "run", "add rate limiting");
  repo.team("land");
  assert.deepEqual(
    scenes.map(([{ api }]) => api),
    ["gemini", "anthropic", "openai"],
  );
  assert.deepEqual(
    scenes[0][0].tools.filter((name) => /write|replace|shell/.test(name)),
    [],
  );
  assert.equal(repo.read("api/limit.js"), "limit(5);\n");
  repo.team("verify");
});

test("a real ACP agent works from one line of configuration, with nothing that team knows of it", async (t) => {
  const hosts = { mine: { type: "acp", command: "gemini", args: ["--acp"] } };
  const repo = project(t, { config: { host: "mine", hosts } });
  const model = await withHosts(t, repo, ["gemini"]);
  repo.at(repo.env.HOME).write({ ".gemini/trustedFolders.json": JSON.stringify({ [repo.root]: "TRUST_PARENT" }) });
  repo.start([work("api", { checks: ["cat api/a.js"] })]);
  const steps = [write("other.js", "1\n"), write("api/a.js", "1\n"), teamTool("run_checks")];
  const seen = model.on("# TASK-api", ...steps, result({ summary: "Done" }));
  const { files, denied } = await exits(repo, 0, "run");
  assert.deepEqual([files.map(({ path }) => path), denied.map(({ call }) => call)], [["api/a.js"], ["Edit other.js"]]);
  assert.match(seen[3].toolOutput, /Passed: cat api\/a.js/);
});
