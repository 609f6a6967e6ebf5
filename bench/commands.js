// Every other command, on a small project and on one ten times larger, with peak memory.
import { gate, review } from "../test/support/sandbox.js";
import { codebase, layers, settleGit } from "./fixtures.js";
import { median, meterMemory, printTable, program, timed } from "./timing.js";

const SIZES = [
  { tasks: 60, files: 700, roles: 100 },
  { tasks: 600, files: 7000, roles: 1000 },
];

async function measure({ tasks, files, roles }) {
  const repo = codebase(files, { init: false });
  const agent = (index) =>
    `---\nname: agent-${index}\ndescription: Use for area ${index}. Looks at: everything.\ntools: Read, Grep\nrole: reviewer\nscope:\n  - src/m${index}/**\n---\n${"Read with care. ".repeat(200)}\n`;
  const peak = meterMemory(repo);
  const results = new Map();
  /** Reads are run three times. A command that changes something is run once. */
  const time = async (line, { label = line, times = 1, exit = 0 } = {}) => {
    const taken = [];
    for (let round = 0; round < times; round++) taken.push(await timed(program(repo, "team", line.split(" "), exit)));
    results.set(label, `${median(taken).toFixed(0)} ms, ${peak()} MB`);
  };
  const read = (line, label) => time(line, { label, times: 3 });

  await time("init");
  repo.commit(
    Object.fromEntries(Array.from({ length: roles }, (_, index) => [`.claude/agents/a${index}.md`, agent(index)])),
  );
  const builders = layers(tasks, tasks).slice(0, -1);
  const check = review(
    "check",
    builders.map(({ id }) => id.slice("TASK-".length)),
    { run: "team finish --verdict pass" },
  );
  const planOf = (goal) => repo.plan([...builders, check, gate("ship", ["check"], { goal })]);
  await read(`validate ${planOf("Ship?")}`, "validate PLAN");
  await time(`start ${planOf("Ship?")}`, { label: "start" });
  repo.team("claim", "TASK-t0", "--no-worktree");
  for (const line of ["allow TASK-t0 extra", "release TASK-t0", "pause", "resume"])
    await time(line, { label: line.split(" ")[0] });
  await time("run --jobs 2", { exit: 3 });
  settleGit(repo);
  for (const line of [
    "log",
    "diff",
    "diff TASK-t1",
    "why out/t1/file",
    "graph",
    "report",
    "verify",
    "roles",
    "route src/m1/f50.js",
    "doctor",
  ])
    await read(line);
  await time(`replan ${planOf("Ship it?")}`, { label: "replan" });
  repo.commit({ "README.md": "moved on" });
  await time("sync");
  await time("approve TASK-ship --quote Yes --ref bench", { label: "approve" });
  await time(`export ${repo.team("status").run} --output ../evidence`, { label: "export" });
  await read("verify ../evidence", "verify FILE");
  for (const line of ["land", "clean", "setup claude", "clean --pool", "init --remove"]) await time(line);
  return results;
}

export async function otherCommands() {
  const [small, large] = [await measure(SIZES[0]), await measure(SIZES[1])];
  const heads = SIZES.map(({ tasks, files, roles }) => `${tasks} tasks, ${files} files, ${roles} roles`);
  console.log("## Other commands\n");
  printTable(
    ["Command", ...heads],
    Array.from(small, ([label, value]) => [`\`${label}\``, value, large.get(label)]),
  );
}
