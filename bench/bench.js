// npm run bench [PART...]. The parts are 100, 1000, hooks, dispatch, verify, growth and commands; the default is all.
import { cpus } from "node:os";
import { otherCommands } from "./commands.js";
import { codebase } from "./fixtures.js";
import { TARGETS } from "./targets.js";
import { medians, printTable, ROUNDS } from "./timing.js";

const wanted = (part) => process.argv.length === 2 || process.argv.includes(part);

const repo = codebase(0, { init: false });
const { node } = await medians(repo, {});
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, ${repo.git("--version")}.`);
console.log(`Medians of ${ROUNDS} interleaved runs. A bare Node start takes ${node.toFixed(0)} ms.\n`);

const rows = [];
for (const [part, measure] of Object.entries(TARGETS)) {
  if (!wanted(part)) continue;
  console.error(`measuring: ${part}`);
  for (const [work, time, value, target, isMet] of await measure())
    rows.push([work, time, value, target, isMet ? "met" : "**missed**"]);
}
if (rows.length > 0) printTable(["Work", "Time", "Measure", "Target", ""], rows);
if (wanted("commands")) await otherCommands();
