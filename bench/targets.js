// The work that has a target. Each function returns rows of [work, time, measure, target, met].
import { setTimeout as sleep } from "node:timers/promises";
import * as library from "team-orchestrator";
import { connect } from "../test/support/mcp.js";
import { gate, work } from "../test/support/sandbox.js";
import { codebase, halfDone, layers, peerProject, settleGit, tenFiles } from "./fixtures.js";
import { atMost, faster, starts } from "./rows.js";
import { median, medians, meterMemory, program, ROUNDS, timed } from "./timing.js";

const FILES = 3000;

function addWorktree(repo) {
  const prepare = () => {
    if (repo.has("../plain")) repo.git("worktree", "remove", "--force", "../plain");
    return program(repo, "git", ["worktree", "add", "-q", "--detach", "../plain", repo.branch ?? "HEAD"]);
  };
  return { prepare };
}

async function commandLine(count) {
  const repo = halfDone(count, FILES);
  const peer = peerProject(count, FILES);
  const team = (...args) => program(repo, "team", args);
  const ready = count / 2;
  const last = `TASK-t${ready + count / 4 - 1}`;
  const afterRelease = (work) => ({ prepare: () => repo.team("release", last) && repo.team("clean") && work });
  const light = await medians(repo, {
    next: team("next"),
    status: team("status"),
    list: program(peer.repo, peer.backlog, ["task", "list", "--ready", "--plain"]),
    claim: afterRelease(team("claim", last, "--no-worktree")),
    take: {
      prepare: (round) =>
        program(peer.repo, peer.backlog, ["task", "edit", `${ready + round + 1}`, "-s", "In Progress", "-a", "@agent"]),
    },
  });
  const checkouts = await medians(repo, { add: addWorktree(repo), claim: afterRelease(team("claim", last)) });
  const finish = (offset, hasLooked) => ({
    async prepare(round) {
      const index = ready + offset + round;
      const agent = repo.claim(`TASK-t${index}`);
      // Real work takes more than a second, and git tells time stamps apart by the second.
      await sleep(1100);
      if (hasLooked) agent.git("status");
      return program(agent.write(tenFiles(index)), "team", ["finish"]);
    },
  });
  const rounds = Math.min(ROUNDS, 11);
  const handoffs = await medians(repo, { first: finish(0, false), later: finish(rounds + 1, true) }, rounds);
  const size = `${count} tasks`;
  return [
    starts(`\`next\`, ${size}`, light.next, light.node, 2),
    starts(`\`status\`, ${size}`, light.status, light.node, 2),
    faster(`Backlog.md, ready tasks, ${size}`, Math.max(light.next, light.status), light.list, count > 100 ? 10 : 4),
    starts(`\`claim --no-worktree\`, ${size}`, light.claim, light.node, 3),
    faster(`Backlog.md, claim, ${size}`, light.claim, light.take, count > 100 ? 10 : 5),
    atMost(
      `\`claim\`, ${size}`,
      checkouts.claim,
      (checkouts.claim - checkouts.add) / checkouts.node,
      "Node starts over `git worktree add`",
      3,
    ),
    starts(`\`finish\`, 10 files, ${size}`, handoffs.first, handoffs.node, 5),
    starts(`\`finish\` after any \`git status\`, ${size}`, handoffs.later, handoffs.node, 5),
    ...(await inProcess(repo, last, size)),
  ];
}

async function inProcess(repo, task, size) {
  const team = await library.openTeam({ cwd: repo.root, env: repo.env });
  const { client } = await connect({ after() {} }, repo);
  const call = async (name, input = {}) => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
  };
  const afterRelease = (work) => ({ prepare: () => library.release(team, { task }).then(() => work) });
  // Each read follows an event by the other interface, so none is answered from memory.
  const time = await medians(repo, {
    claim: afterRelease(() => library.claim(team, { task, worktree: false })),
    mcpRead: () => call("status"),
    mcpEvent: () => call("release", { task }),
    read: () => library.status(team),
  });
  await client.close();
  return [
    starts(`library \`status\`, ${size}`, time.read, time.node, 0.2),
    starts(`library \`claim\`, ${size}`, time.claim, time.node, 1),
    starts(`MCP \`status\`, ${size}`, time.mcpRead, time.node, 0.2),
    starts(`MCP \`release\`, ${size}`, time.mcpEvent, time.node, 1),
  ];
}

async function hooks() {
  const repo = codebase(FILES);
  repo.start(layers(100, 0));
  const commit = (folder, path, options) => ({
    prepare(round) {
      folder.write({ [path]: `${round}${options}` }).git("add", path);
      return program(folder, "git", [...options, "commit", "-qm", "feat: change"]);
    },
  });
  const agent = repo.claim("TASK-t0");
  await sleep(1100);
  const off = ["-c", "core.hooksPath=/dev/null"];
  const time = await medians(repo, {
    own: commit(repo, "a", []),
    ownBare: commit(repo, "a", off),
    agent: commit(agent, "out/t0/a", []),
    agentBare: commit(agent, "out/t0/a", off),
    guard: program(agent, "sh", ["-c", `echo '{"tool_input": {"file_path": "out/t0/a"}}' | team guard`]),
  });
  return [
    starts("hooks, a commit that concerns no run", time.own - time.ownBare, time.node, 1.5),
    starts("hooks, a commit in a worktree", time.agent - time.agentBare, time.node, 4),
    starts("`guard`, a host's hook before each edit", time.guard, time.node, 4),
  ];
}

async function dispatch() {
  const repo = codebase(FILES);
  const { add } = await medians(repo, { add: addWorktree(repo) }, 5);
  const plan = repo.plan(layers(200, 0).map((task) => (task.role ? { ...task, run: "true", write: [] } : task)));
  const times = [];
  for (let round = 0; round < 3; round++)
    times.push((await timed(program(repo, "team", ["run", "--run", repo.team("start", plan).run], 3))) / 200);
  return [atMost("`run`, each of 200 idle tasks", median(times), median(times) / add, "of a `git worktree add`", 1)];
}

async function verify() {
  const repo = codebase(FILES);
  repo.exits(3, "run", repo.plan(layers(1000, 1000)), "--jobs", "2");
  settleGit(repo);
  const time = await medians(repo, { verify: program(repo, "team", ["verify"]) }, 3);
  const peak = meterMemory(repo);
  repo.team("verify");
  return [
    starts("`verify`, 2,002 events", time.verify, time.node, 100),
    ["`verify`, peak memory", "", `${peak()} MB`, "at most 200", peak() <= 200],
  ];
}

async function growth() {
  const projects = { small: codebase(100), history: codebase(100), large: codebase(50_000) };
  const team = await library.openTeam({ cwd: projects.history.root, env: projects.history.env });
  for (let index = 0; index < 500; index++) {
    const { run } = await library.start(team, {
      plan: { goal: `Run ${index}`, tasks: [work("a"), gate("ship", ["a"])] },
    });
    const { task, token } = await library.claim(team, { run, task: "TASK-a", worktree: false });
    await library.finish(team, { run, task, token, result: { summary: "Nothing to change" } });
    await library.approve(team, { run, task: "TASK-ship", quote: "Yes", ref: "bench" });
    await library.land(team, { run });
  }
  for (const repo of Object.values(projects)) {
    settleGit(repo);
    repo.start(layers(100, 0));
  }
  const rows = [];
  for (const command of ["status", "next"]) {
    const cases = Object.entries(projects).map(([name, repo]) => [name, program(repo, "team", [command])]);
    const { small, history, large } = await medians(projects.small, Object.fromEntries(cases));
    rows.push(
      atMost(`\`${command}\`, 500 landed runs`, history, history / small, "of a small project's", 1.2),
      atMost(`\`${command}\`, 50,000 files`, large, large / small, "of a small project's", 1.2),
    );
  }
  return rows;
}

export const TARGETS = { 100: () => commandLine(100), 1000: () => commandLine(1000), hooks, dispatch, verify, growth };
