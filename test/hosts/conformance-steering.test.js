// What every host must do when a person steps in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { project, work } from "../support/sandbox.js";
import { ABILITIES } from "./support/abilities.js";
import { exits, meanwhile, withHosts } from "./support/hosts.js";
import { result, shell, teamTool, text, write } from "./support/model.js";

const HOSTS = Object.keys(ABILITIES);
const DONE = result({ summary: "Done" });
const WAIT = 'mkdir -p api; echo 1 > api/started; until test -f "$HOME/go"; do sleep 0.2; done\n';
/** Longer than MCP clients wait for a tool unless they are told otherwise. */
const LONG_WAIT_MS = 63_000;

const never = () => new Promise(() => {});

for (const host of HOSTS) {
  test(`${host}: words told in mid-turn are in the next request, and the session goes on after a pause`, async (t) => {
    const repo = project(t, { files: { "wait.sh": WAIT } });
    const model = await withHosts(t, repo, [host]);
    const home = repo.at(repo.env.HOME);
    const settings = home.read(".codex/config.toml");
    repo.start([work("api")]);
    const seen = model.on("# TASK-api", write("api/a.js", "remembered\n"), shell("sh wait.sh"), never);
    const running = exits(repo, 3, "run");
    await meanwhile(running, () => repo.has(`../app.team/${repo.id}/TASK-api.1/api/started`));
    await exits(repo, 0, "tell", "Use tabs, please", "--task", "TASK-api");
    const feed = `.git/team/runs/${repo.id}/logs/TASK-api.1.log.activity/0.jsonl`;
    await meanwhile(running, () => repo.read(feed).includes('"told"'));
    home.write({ go: "" });
    await meanwhile(running, () => seen.length === 3);
    assert.match(seen[2].text, /remembered[\s\S]*Use tabs, please/);
    await exits(repo, 0, "pause");
    await running;

    repo.team("resume");
    const later = model.on("# TASK-api", shell("cp api/a.js api/b.js"), write("api/c.js", "1\n"), DONE);
    const { files, usage } = await exits(repo, 0, "run");
    assert.match(later[0].text, /attempt 1[\s\S]*remembered[\s\S]*attempt 2/);
    assert.deepEqual(
      files.map(({ path }) => path),
      ["api/a.js", "api/b.js", "api/c.js", "api/started"],
    );
    // It reports a session's whole cost each time. That is four replies, as it leaves out the interrupted one.
    if (host === "opencode") assert.equal(usage.costUsd.toFixed(3), "0.008");
    assert.equal(home.read(".codex/config.toml"), settings);
  });
}

test("every host waits long for a person's answer, in its session, while a sibling finishes", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, HOSTS);
  const needs = [...HOSTS, "sibling"].map((id) => `TASK-${id}`);
  const asking = HOSTS.map((host) => work(host, { host }));
  repo.start([...asking, work("sibling", { write: [], run: "true" }), work("end", { write: [], run: "true", needs })]);
  const scenes = HOSTS.map((host) => {
    const ask = teamTool("ask_person", { question: `Which port, ${host}?` });
    // An ACP agent is asked to end its turn, and gets the answer as its next message.
    const waiting = ABILITIES[host].shell === "list" ? [text("I wait.")] : [];
    return model.on(`# TASK-${host},`, ask, ...waiting, DONE);
  });
  const running = exits(repo, 0, "run", "--jobs", "6");
  await meanwhile(running, () => scenes.every((seen) => seen.length > 0));
  await sleep(LONG_WAIT_MS);
  assert.equal(repo.states().sibling, "done");
  for (const host of HOSTS) await exits(repo, 0, "tell", `Port 81 for ${host}`, "--task", `TASK-${host}`);

  assert.deepEqual([...new Set((await running).tasks.map(({ attempt }) => attempt))], [1]);
  for (const [index, host] of HOSTS.entries())
    assert.match(scenes[index].at(-1).text, new RegExp(`Which port, ${host}[\\s\\S]*Port 81 for ${host}`));
});
