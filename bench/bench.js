// npm run bench -- [PART...] [OPTION...]. Prints Markdown tables. docs/performance.md names the parts and options.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { otherCommands } from "./commands.js";
import { codebase } from "./fixtures.js";
import { TARGETS as GROWTH } from "./growth.js";
import { interfaces } from "./interfaces.js";
import { TARGETS as MEMORY } from "./memory.js";
import { KINDS } from "./projects.js";
import { againstRelease } from "./release.js";
import { TARGETS } from "./targets.js";
import { medians, printHeads, printRow, ROUNDS } from "./timing.js";
import { manyDependencies, realProject } from "./worktrees.js";

const kinds = Object.keys(KINDS);
const names = ["released", ...kinds.flatMap((kind) => [kind, `${kind}-check`])];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
});
const projects = kinds
  .filter((kind) => values[kind])
  .map((kind) => [
    kind,
    () => realProject(kind, values[kind], { check: values[`${kind}-check`], released: values.released }),
  ]);

/** Each table's parts. A part returns rows of [work, time, measure, target, met]. */
const WITH_TARGETS = {
  "Worktrees and whole runs": { ...Object.fromEntries(projects), dependencies: manyDependencies },
  "Single commands": { ...(values.released && { released: () => againstRelease(values.released) }), ...TARGETS },
  Growth: { ...GROWTH, ...MEMORY },
};
/** These print a table of their own. */
const WITHOUT_TARGETS = { interfaces, commands: otherCommands };

const parts = [...Object.values(WITH_TARGETS), WITHOUT_TARGETS].flatMap(Object.keys);
const unknown = positionals.find((part) => !parts.includes(part));
if (unknown) {
  console.error(
    names.includes(unknown) ? `That part needs its option: --${unknown} FOLDER` : `The parts are: ${parts.join(" ")}`,
  );
  process.exit(2);
}

const verdict = (isMet) => (isMet === undefined ? "" : isMet ? "met" : "**missed**");
const isWanted = ([part]) => positionals.length === 0 || positionals.includes(part);

/** A part that fails must not cost the figures of the others. */
async function measure(part, work) {
  const began = Date.now();
  try {
    for await (const row of (await work()) ?? []) printRow([...row.slice(0, 4), verdict(row[4])]);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    console.error(`${part}: ${Math.round((Date.now() - began) / 1000)} s`);
  }
}

const repo = codebase(0, { init: false });
const { node } = await medians(repo, {});
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, ${repo.git("--version")}.`);
console.log(`Medians of up to ${ROUNDS} interleaved runs. A Node start takes ${node.toFixed(0)} ms.\n`);

for (const [title, table] of Object.entries(WITH_TARGETS)) {
  const wanted = Object.entries(table).filter(isWanted);
  if (wanted.length === 0) continue;
  console.log(`## ${title}\n`);
  printHeads(["Work", "Time", "Measure", "Target", ""]);
  for (const [part, work] of wanted) await measure(part, work);
  console.log();
}
for (const [part, work] of Object.entries(WITHOUT_TARGETS).filter(isWanted)) await measure(part, work);
