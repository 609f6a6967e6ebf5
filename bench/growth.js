// How cost grows with the size of a run or of a change. CPU time, since wall time depends on what else is running.
import * as library from "team-orchestrator";
import { gate, onPath, work } from "../test/support/sandbox.js";
import { codebase, layers, settleGit } from "./fixtures.js";
import { atMost } from "./rows.js";
import { median, timed } from "./timing.js";

const [FEW, MANY] = [100, Number(process.env.TASKS ?? 2000)];
const MOST_MEGABYTES = 300;

/** The CPU seconds of a command and of all that it waits for. */
function cpuOf(repo, line) {
  const [, children] = repo.sh(`${line} >/dev/null 2>&1; times`).split("\n");
  return Array.from(children.matchAll(/(\d+)m([\d.]+)s/g)).reduce((sum, [, m, s]) => sum + m * 60 + Number(s), 0);
}

/** Each task edits a file of its own, so both runs work in a project of the same size. */
const editing = (task, index) => {
  const file = `src/m${Math.floor(index / 50)}/f${index}.js`;
  return task.role ? { ...task, write: [file], run: `echo '// edited' >> ${file}` } : task;
};
const SHAPES = {
  "each edits a file": { files: MANY, tasks: (count) => layers(count, count).map(editing) },
  "each adds a folder": { files: 0, tasks: (count) => layers(count, count) },
};

function wholeRun({ files, tasks }, count) {
  const repo = codebase(files);
  const kilobytes = () => Number.parseInt(repo.sh(`${onPath("du")} -sk .git`), 10);
  const before = kilobytes();
  const seconds = cpuOf(repo, `team run ${repo.plan(tasks(count))} --jobs 2`);
  const grown = kilobytes() - before;
  if (repo.team("status").state !== "waiting") throw new Error(`The run of ${count} tasks did not reach its gate.`);
  settleGit(repo);
  return { count, ms: (seconds * 1000) / count, kilobytes: grown / count };
}

function* tasks() {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [few, many] = [FEW, MANY].map((count) => wholeRun(shape, count));
    const unit = `times the ${few.ms.toFixed(0)} ms at ${FEW}`;
    yield atMost(`CPU for each of ${MANY} tasks (${name})`, many.ms, many.ms / few.ms, unit, 1.5);
    for (const { count, kilobytes } of [few, many]) {
      const work = `\`.git\` when \`run\` returns, ${count} tasks (${name})`;
      yield [work, "", `${kilobytes.toFixed(1)} KB a task`, "at most 30", kilobytes <= 30];
    }
  }
}

/** The peak of the largest process, be it `team` or a git that it starts. */
function peakRow(name, repo, ...args) {
  const script = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;
  const { status, stdout, stderr } = repo.exec(onPath("python3"), ["-c", script, "team", ...args]);
  if (status !== 0) throw new Error(stderr);
  const megabytes = Math.round(Number(stdout) / (process.platform === "darwin" ? 1024 ** 2 : 1024));
  return [name, "", `${megabytes} MB`, `under ${MOST_MEGABYTES}`, megabytes < MOST_MEGABYTES];
}

function report() {
  const repo = codebase(0);
  const run = "mkdir a && yes 'a line of text in a data file' | head -c 300000000 > a/big.csv";
  repo.team("run", repo.plan([work("a", { run })]));
  return peakRow("`report`, a 300 MB file", repo, "report");
}

/** A chain, whose last task also needs every other. */
function graph() {
  const repo = codebase(0);
  const names = Array.from({ length: 9999 }, (_, index) => `n${index}`);
  const chain = names.map((name, index) => work(name, { needs: index ? [`TASK-${names[index - 1]}`] : [] }));
  repo.start([...chain, gate("ship", names)]);
  return ["text", "svg"].map((format) =>
    peakRow(`\`graph\` as ${format}, 10,000 tasks`, repo, "graph", "--format", format),
  );
}

async function review() {
  const repo = codebase(500);
  const run = "find src -name '*.js' | xargs sed -i.old 's/filler/changed/' && find src -name '*.old' -delete";
  repo.exits(3, "run", repo.plan([work("a", { run, write: ["src/**"] }), gate("ship", ["a"])]));
  const times = [];
  for (let round = 0; round < 5; round++) {
    const team = await library.openTeam({ cwd: repo.root, env: repo.env });
    times.push(
      await timed(async () => {
        const { from, to, files } = await library.changes(team, { task: "TASK-ship" });
        await library.filePatches(team, { from, to, paths: files.map(({ path }) => path) });
      }),
    );
  }
  const ms = median(times);
  return [
    "a gate's files and patches, 500 files and 50,000 lines",
    `${ms.toFixed(0)} ms`,
    "",
    "at most 500 ms",
    ms <= 500,
  ];
}

export const TARGETS = { tasks, large: async () => [report(), ...graph(), await review()] };
