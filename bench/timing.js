import { readFileSync } from "node:fs";

export const ROUNDS = Number(process.env.ROUNDS ?? 11);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A case that runs a program, which must exit with `expected`. */
export function program(folder, file, args, expected = 0) {
  return () => {
    const { status, stdout, stderr } = folder.exec(file, args);
    if (status !== expected) throw new Error(`${file} ${args.join(" ")} exited with ${status}\n${stdout}${stderr}`);
  };
}

/**
 * The median milliseconds of each case, and of a bare Node start as `node`. The cases take turns, so that a
 * change in the machine's load touches all alike. A case may be `{ prepare }`, which is not timed and returns the work.
 */
export async function medians(folder, cases, rounds = ROUNDS) {
  folder.write({ "../empty.cjs": "" });
  const all = Object.entries({ node: program(folder, "node", [folder.path("../empty.cjs")]), ...cases });
  const times = all.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, [, each]] of all.entries()) {
      const ms = await timed(each.prepare ? await each.prepare(round) : each);
      // The first round fills the caches.
      if (round > 0) times[index].push(ms);
    }
  }
  return Object.fromEntries(all.map(([name], index) => [name, median(times[index])]));
}

export function median(values) {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

/** Makes each `team` that runs in `folder` note its peak memory. Returns a reader of the last one's, in MB. */
export function meterMemory(folder) {
  const file = folder.path("../peak");
  folder.write({
    "../meter.cjs": `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(file)}, String(process.resourceUsage().maxRSS)));`,
  });
  folder.env = { ...folder.env, NODE_OPTIONS: `--require ${folder.path("../meter.cjs")}` };
  return () => Math.round(Number(readFileSync(file, "utf8")) / 1024);
}

export function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeads(heads) {
  for (const row of [heads, heads.map(() => "---")]) printRow(row);
}

export function printTable(heads, rows) {
  printHeads(heads);
  for (const row of rows) printRow(row);
  console.log();
}
