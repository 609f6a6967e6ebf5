// The commands that a person steers a run with, through each interface that has them.
import * as library from "team-orchestrator";
import { dashboard } from "../test/support/dashboard.js";
import { connect } from "../test/support/mcp.js";
import { work } from "../test/support/sandbox.js";
import { halfDone } from "./fixtures.js";
import { ms } from "./rows.js";
import { medians, printTable, program, ROUNDS } from "./timing.js";

const INTERFACES = { cli: "Command line", library: "Library", mcp: "MCP", page: "Dashboard's server" };
const SIZES = [100, 1000];
/** Passes any review, and otherwise writes a file. */
const AGENT = `case $TEAM_TASK in *review*|*-r[0-9]*) team finish --verdict pass --summary Fine;; *) echo $TEAM_RUN > goal.txt;; esac`;

/** The running servers, and a way to call each interface. */
async function open(owner, repo) {
  const team = await library.openTeam({ cwd: repo.root, env: repo.env });
  const [{ call, answers }, { url }] = [await connect(owner, repo), await dashboard(owner, repo)];
  const request = async (path, options) => {
    const response = await fetch(url + path, options);
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
  };
  // The command line blocks this process, which would let a kept connection time out unseen.
  const headers = { connection: "close", origin: new URL(url).origin, "content-type": "application/json" };
  return {
    team,
    call,
    confirmed: (input) => answers({ decision: "yes" }) && call("ask", input),
    cli: (...args) => program(repo, "team", args),
    read: (name, query) => () => request(`${name}?${new URLSearchParams(query)}`, { headers }),
    write: (name, input) => () => request(name, { method: "POST", headers, body: JSON.stringify(input) }),
  };
}

function looking({ team, call, cli, read }, run) {
  return {
    runs: { cli: cli("runs"), library: () => library.runs(team), mcp: () => call("status", { list: "runs" }) },
    status: {
      cli: cli("status", "--run", run),
      library: () => library.status(team, { run }),
      mcp: () => call("status", { run }),
    },
    log: {
      cli: cli("log", "--run", run),
      library: () => library.log(team, { run }),
      mcp: () => call("status", { run, list: "log" }),
    },
    "log, what an agent did": {
      library: () => library.activity(team, { run, task: ["TASK-t1"] }),
      mcp: () => call("status", { run, list: "activity", task: "TASK-t1" }),
      page: read("activity", { run, task: "TASK-t1", attempt: 1, offset: 0 }),
    },
    diff: {
      cli: cli("diff", "--run", run),
      library: () => library.diff(team, { run }),
      mcp: () => call("diff", { run }),
      page: read("changes", { run }),
    },
    "diff --stat": {
      cli: cli("diff", "--stat", "--run", run),
      library: () => library.diff(team, { run, stat: true }),
      mcp: () => call("diff", { run, stat: true }),
    },
  };
}

function steering({ team, call, confirmed, cli, write }, repo, run, count) {
  const told = { run, task: `TASK-t${count - 1}`, words: "Keep it short" };
  let edits = 0;
  const afterEdit = (work) => ({
    async prepare() {
      repo.at((await library.tryRun(team, { run })).worktree).write({ "README.md": `Edit ${edits++}\n` });
      return work;
    },
  });
  return {
    tell: {
      cli: cli("tell", told.words, "--task", told.task, "--run", run),
      library: () => library.tell(team, told),
      mcp: () => confirmed({ ...told, about: "tell" }),
      page: write("tell", told),
    },
    try: {
      cli: cli("try", "--run", run),
      library: () => library.tryRun(team, { run }),
      mcp: () => call("ask", { run, about: "try" }),
    },
    "finish, an edit by hand": {
      cli: afterEdit(cli("finish", "--run", run)),
      library: afterEdit(() => library.handIn(team, { run })),
      mcp: afterEdit(() => confirmed({ run, about: "try" })),
    },
    doctor: { cli: () => repo.exec("team", ["doctor"]), library: () => library.doctor(team) },
  };
}

/** These make small runs of their own, beside the large one. Their agents end at once. */
function wholeRuns({ team, call, confirmed, cli }, repo) {
  let serial = 0;
  const withCompleteRun = (land) => ({
    async prepare() {
      const name = `landed${serial++}`;
      const { run } = await library.start(team, { plan: { goal: name, tasks: [work(name)] } });
      const { task, token, worktree } = await library.claim(team, { run, task: `TASK-${name}` });
      repo.at(worktree).write({ [`${name}/file`]: name });
      await library.finish(team, { run, task, token, result: { summary: "Written" } });
      return land(run);
    },
  });
  const withChange = (work) => ({ prepare: () => repo.write({ "README.md": `Change ${serial++}\n` }) && work });
  const goal = () => `Goal ${serial++}`;
  return {
    land: {
      cli: withCompleteRun((run) => cli("land", "--run", run)),
      library: withCompleteRun((run) => () => library.land(team, { run })),
      mcp: withCompleteRun((run) => () => confirmed({ run, about: "land" })),
    },
    "run --quick, a goal": {
      cli: () => cli("run", goal(), "--quick")(),
      library: () => library.runGoal(team, { goal: goal(), quick: true }),
      mcp: () => call("run", { goal: goal(), quick: true }),
    },
    review: { cli: withChange(cli("review")), library: withChange(() => library.review(team)) },
  };
}

async function measure(count) {
  const repo = halfDone(count, 3000);
  repo.configure({ host: "script", hosts: { script: { command: AGENT } } });
  const cleanups = [];
  try {
    const faces = await open({ after: (cleanup) => cleanups.push(cleanup) }, repo);
    const all = { ...looking(faces, repo.id), ...steering(faces, repo, repo.id, count), ...wholeRuns(faces, repo) };
    const times = new Map();
    for (const [name, cases] of Object.entries(all)) times.set(name, await medians(repo, cases, Math.min(ROUNDS, 5)));
    return times;
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}

export async function interfaces() {
  const sizes = [];
  for (const count of SIZES) sizes.push(await measure(count));
  const cell = (name, face) => sizes.flatMap((times) => times.get(name)[face] ?? []).map(ms);
  const rows = Array.from(sizes[0].keys(), (name) => [
    name.replace(/[^,]+/, "`$&`"),
    ...Object.keys(INTERFACES).map((face) => cell(name, face).join(" / ")),
  ]);
  console.log(`## Through each interface, at ${SIZES.join(" / ")} tasks\n`);
  printTable(["Command", ...Object.values(INTERFACES)], rows);
}
