import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { gate, repository, work } from "../test/support/sandbox.js";

const cleanups = [];
process.on("exit", () => {
  for (const cleanup of cleanups) cleanup();
});
export const owner = { after: (cleanup) => cleanups.push(cleanup) };

/** A repository of 2 KB source files, 50 to a folder, packed as a clone would be. */
export function codebase(files, { init = true } = {}) {
  const repo = repository(owner);
  const text = (index) =>
    Array.from({ length: 50 }, (_, line) => `export const value${line} = ${index} * ${line}; // filler\n`).join("");
  for (let index = 0; index < files; index++)
    repo.write({ [`src/m${Math.floor(index / 50)}/f${index}.js`]: text(index) });
  repo.sh("git add -A && git -c gc.auto=0 commit -q --allow-empty -m sources && git gc -q");
  if (init) repo.team("init");
  return repo;
}

/** Four layers of tasks, each needing the one above it. The first `scripted` have an agent that writes a file. */
export function layers(count, scripted) {
  const width = count / 4;
  const tasks = Array.from({ length: count }, (_, index) =>
    work(`t${index}`, {
      write: [`out/t${index}/**`],
      needs: index < width ? [] : [`TASK-t${index - width}`],
      run: index < scripted ? `mkdir -p out/t${index} && echo ${index} > out/t${index}/file` : undefined,
    }),
  );
  return [
    ...tasks,
    gate(
      "ship",
      tasks.slice(-width).map(({ id }) => id.slice("TASK-".length)),
    ),
  ];
}

/** A run whose first half is done, with a quarter ready. */
export function halfDone(count, files) {
  const repo = codebase(files);
  repo.start(layers(count, count / 2));
  repo.exits(3, "run", "--jobs", "2");
  settleGit(repo);
  return repo;
}

/** Waits for the housekeeping that a long run leaves in the background. */
export function settleGit(repo) {
  repo.sh("while [ -f .git/gc.pid ]; do sleep 0.2; done");
}

export const tenFiles = (index) =>
  Object.fromEntries(
    Array.from({ length: 10 }, (_, file) => [`out/t${index}/f${file}.js`, `export default ${index * 10 + file};\n`]),
  );

let backlog;

/** The same graph in Backlog.md, which is installed outside this package. Returns its folder and program. */
export function peerProject(count, files) {
  const repo = codebase(files, { init: false });
  if (!backlog) {
    const prefix = repo.path("../peer");
    execFileSync("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", "backlog.md@1.52"], {
      stdio: ["ignore", 2, 2],
    });
    backlog = join(prefix, "node_modules/.bin/backlog");
  }
  repo.exec(backlog, ["init", "bench", "--defaults", "--integration-mode", "none"]);
  const settings = repo
    .read("backlog/config.yml")
    .replace("auto_commit: false", "auto_commit: true")
    .replace("remote_operations: true", "remote_operations: false");
  repo.write({ "backlog/config.yml": settings });
  for (let index = 0; index < count; index++) {
    const needs = index < count / 4 ? "[]" : `[TASK-${index - count / 4 + 1}]`;
    const front = `id: TASK-${index + 1}\ntitle: t${index}\nstatus: ${index < count / 2 ? "Done" : "To Do"}\nassignee: []\ncreated_date: '2027-01-01 12:00'\nlabels: []\ndependencies: ${needs}`;
    repo.write({ [`backlog/tasks/task-${index + 1} - t${index}.md`]: `---\n${front}\n---\n` });
  }
  repo.sh("git add -A && git commit -qm tasks");
  return { repo, backlog };
}
