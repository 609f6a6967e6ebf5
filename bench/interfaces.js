// The commands that a person steers a run with, through each interface that has them.
import * as library from "team-orchestrator";
import { dashboard } from "../test/support/dashboard.js";
import { connect } from "../test/support/mcp.js";
import { work } from "../test/support/sandbox.js";
import { halfDone } from "./fixtures.js";
import { ms } from "./rows.js";
import { medians, printTable, program, ROUNDS } from "./timing.js";

const INTERFACES = { cli: "Command line", library: "Library", mcp: "MCP", page: "Dashboard's server" };

export async function interfaces() {
  const repo = halfDone(100, 3000);
  const { id: run } = repo;
  const team = await library.openTeam({ cwd: repo.root, env: repo.env });
  const cleanups = [];
  const owner = { after: (cleanup) => cleanups.push(cleanup) };
  try {
    const [{ call }, { url }] = [await connect(owner, repo), await dashboard(owner, repo)];
    const cli = (...args) => program(repo, "team", args);
    const request = async (path, options) => {
      const response = await fetch(url + path, options);
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${text}`);
    };
    // The command line blocks this process, which would let a kept connection time out unseen.
    const headers = { connection: "close", origin: new URL(url).origin, "content-type": "application/json" };
    const read = (name, query) => () => request(`${name}?${new URLSearchParams(query)}`, { headers });
    const write = (name, input) => () => request(name, { method: "POST", headers, body: JSON.stringify(input) });
    const told = { run, task: "TASK-t99", words: "Keep it short" };
    let landings = 0;
    const withCompleteRun = (land) => ({
      async prepare() {
        const name = `landed${landings++}`;
        const { run } = await library.start(team, { plan: { goal: name, tasks: [work(name)] } });
        const { task, token, worktree } = await library.claim(team, { run, task: `TASK-${name}` });
        repo.at(worktree).write({ [`${name}/file`]: name });
        await library.finish(team, { run, task, token, result: { summary: "Written" } });
        return land(run);
      },
    });
    const commands = {
      runs: { cli: cli("runs"), library: () => library.runs(team) },
      status: {
        cli: cli("status", "--run", run),
        library: () => library.status(team, { run }),
        mcp: () => call("status", { run }),
      },
      log: { cli: cli("log", "--run", run), library: () => library.log(team, { run }) },
      "log of an attempt": { page: read("activity", { run, task: "TASK-t1", attempt: 1, offset: 0 }) },
      diff: {
        cli: cli("diff", "--run", run),
        library: () => library.diff(team, { run }),
        mcp: () => call("diff", { run }),
        page: read("changes", { run }),
      },
      tell: {
        cli: cli("tell", told.words, "--task", told.task, "--run", run),
        library: () => library.tell(team, told),
        page: write("tell", told),
      },
      try: { cli: cli("try", "--run", run), library: () => library.tryRun(team, { run }) },
      doctor: { cli: () => repo.exec("team", ["doctor"]), library: () => library.doctor(team) },
      land: {
        cli: withCompleteRun((run) => cli("land", "--run", run)),
        library: withCompleteRun((run) => () => library.land(team, { run })),
      },
    };
    const rows = [];
    for (const [name, cases] of Object.entries(commands)) {
      const time = await medians(repo, cases, Math.min(ROUNDS, name === "land" ? 3 : 5));
      rows.push([
        name.replace(/\w+/, "`$&`"),
        ...Object.keys(INTERFACES).map((each) => (each in time ? ms(time[each]) : "")),
      ]);
    }
    console.log("## Through each interface\n");
    printTable(["Command", ...Object.values(INTERFACES)], rows);
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
