// A changed manifest is installed, and its lock file is handed off with it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, work } from "../support/sandbox.js";

const manifest = (name, more) => `${JSON.stringify({ name, version: "1.0.0", ...more }, null, 2)}\n`;
const needing = (name) => ({ "package.json": manifest("app", { dependencies: { [name]: `file:${name}` } }) });

function npmProject(t) {
  const files = { ".gitignore": "node_modules\n", ".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n" };
  for (const name of ["left", "right"])
    Object.assign(files, { [`${name}/package.json`]: manifest(name), [`${name}/index.js`]: "" });
  const root = { name: "app", version: "1.0.0" };
  const lock = JSON.stringify({ ...root, lockfileVersion: 3, requires: true, packages: { "": root } }, null, 2);
  return project(t, { files: { ...files, "package.json": manifest("app"), "package-lock.json": `${lock}\n` } });
}

const locked = (repo) =>
  Object.keys(JSON.parse(repo.git("show", `${repo.branch}:package-lock.json`)).packages[""].dependencies);

test("two parallel tasks of a drafted plan each add a dependency that neither scope foresaw", (t) => {
  const repo = npmProject(t);
  const tasks = ["left", "right"].map((name) => work(name, { checks: [`node -e 'require("${name}")'`] }));
  repo.start([...tasks, gate("ship", ["left", "right"])], { drafted: true });
  const agents = ["left", "right"].map((name) => repo.claim(`TASK-${name}`).write(needing(name)));
  for (const agent of agents) assert.deepEqual(agent.team("finish").files, ["package-lock.json", "package.json"]);
  assert.deepEqual(locked(repo), ["left", "right"]);
  assert.equal(repo.states().ship, "waiting");
  repo.team("verify");
});

test("a lock file follows only its manifest, and a failed install is the implementer's to mend", (t) => {
  const repo = npmProject(t);
  repo.start([work("a", { write: ["package.json"] })]);
  const agent = repo.claim("TASK-a");
  agent.write({ "package-lock.json": `${agent.read("package-lock.json")}\n` });
  assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish").codes, ["OUT_OF_SCOPE"]);
  agent.write({ "package.json": manifest("app", { dependencies: { absent: "file:absent.tgz" } }) });
  const { codes, detail } = agent.refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(codes, ["INSTALL_FAILED"]);
  assert.match(detail, /absent\.tgz/);
  agent.write(needing("left")).team("finish");
  assert.deepEqual(locked(repo), ["left"]);
  assert.match(repo.sh("team land"), /changed package-lock.json, package.json. Your checkout may need/);
  repo.team("verify");
});

test("work that was never installed gets its lock file rebuilt, or is refused if that fails", (t) => {
  const repo = npmProject(t);
  repo.start([work("a", { write: ["package.json"] })]);
  const { token } = repo.team("claim", "TASK-a", "--no-worktree");
  const finish = ["finish", "TASK-a", "--token", token, "--from", "HEAD"];
  repo.git("switch", "-qc", "elsewhere");
  repo.commit({ "package.json": "{" });
  assert.deepEqual(repo.refused("HANDOFF_REFUSED", ...finish).codes, ["REGENERATE_FAILED"]);
  repo.commit(needing("right"));
  repo.team(...finish);
  assert.deepEqual(locked(repo), ["right"]);
});
