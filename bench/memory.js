// The memory that a very large change takes to verify and to land.
import { review, work } from "../test/support/sandbox.js";
import { codebase, settleGit } from "./fixtures.js";
import { meterMemory, program, timed } from "./timing.js";

const FILES = 50_000;
const MOST_MB = 300;

async function largeChange() {
  const repo = codebase(0);
  const write = `for (let n = 0; n < ${FILES}; n++) {
    if (n % 5 === 0) fs.mkdirSync("out/m" + n / 5, { recursive: true });
    fs.writeFileSync("out/m" + Math.floor(n / 5) + "/f" + n, String(n));
  }`;
  const tasks = [
    work("out", { run: `node -e '${write}'` }),
    review("look", ["out"], { run: "team finish --verdict pass --summary Fine" }),
  ];
  repo.team("run", repo.plan(tasks));
  settleGit(repo);
  const peak = meterMemory(repo);
  const rows = [];
  for (const [name, command] of [
    ["`verify`", "verify"],
    ["`land`", "land"],
    ["`verify` after landing", "verify"],
  ]) {
    const ms = await timed(program(repo, "team", [command]));
    const work = `${name}, ${FILES.toLocaleString("en")} changed files`;
    rows.push([work, `${ms.toFixed(0)} ms`, `${peak()} MB`, `under ${MOST_MB} MB`, peak() < MOST_MB]);
  }
  return rows;
}

export const TARGETS = { largeChange };
