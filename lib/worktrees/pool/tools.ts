// The system's own programs for whole folders of files. They are several times faster than Node's calls.
import { rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "../../system/processes.ts";
import { randomHex } from "../../system/random.ts";

/**
 * Where the file system has reflinks, a copy shares its blocks with the original until one is written. Two names of one
 * file stay so (`-d`), or Cargo would link its build scripts anew, and they would have to be copied for every worktree.
 */
const SHARING: Record<string, string[]> = { darwin: ["-c"], linux: ["--reflink=auto", "-d"] };

/** What a program printed, or undefined if it failed. The pool only saves time, so a failure means doing without. */
export function outputOf(cwd: string, program: string, args: string[], accept = [0]): Promise<string | undefined> {
  const { execFile } = process.getBuiltinModule("node:child_process");
  const options = { cwd, env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: "C" }, maxBuffer: Infinity };
  return new Promise((resolve) => {
    execFile(program, args, options, (error, stdout) =>
      resolve(!error || accept.includes(error.code as number) ? stdout : undefined),
    );
  });
}

/** The paths under `roots` that pass the tests of `find`, from `cwd`. Links are not followed. */
export async function findPaths(cwd: string, roots: readonly string[], tests: string[]): Promise<string[] | undefined> {
  if (roots.length === 0) return [];
  const output = await outputOf(cwd, "find", [...roots.map((root) => `./${root}`), ...tests, "-print0"]);
  // A name that is not UTF-8 could not be found again.
  if (output === undefined || output.includes("\uFFFD")) return undefined;
  return output.split("\0").flatMap((path) => (path ? join(path) : []));
}

/** Copies files and folders into a folder, with their modes and times. No copy is a hard link to its source. */
export async function copyInto(folder: string, sources: readonly string[]): Promise<boolean> {
  return (
    (await outputOf(folder, "cp", ["-RPp", ...(SHARING[process.platform] ?? []), "--", ...sources, "."])) !== undefined
  );
}

/**
 * A moment, by the clock of the file system that `folder` is on, that lies after every change so far and before
 * every later one. That clock moves in steps, so this waits for the next.
 */
export async function markMoment(folder: string): Promise<number> {
  const probe = join(folder, `.team-clock-${randomHex(4)}`);
  const now = (): number => {
    writeFileSync(probe, "now");
    return statSync(probe).ctimeMs;
  };
  try {
    const before = now();
    for (;;) {
      await sleep(1);
      const after = now();
      if (Math.abs(after - before) >= 0.5) return (before + after) / 2;
    }
  } finally {
    rmSync(probe, { force: true });
  }
}

/**
 * Everything that has changed since a moment, folders before their contents. It goes by the time of the last change
 * of status, which the system sets at any write, rename, link or change of mode, and which no program can set back.
 * `scratch` is a folder for a moment's use. Undefined if that cannot be told.
 */
export async function touchedSince(
  moment: number,
  cwd: string,
  roots: readonly string[],
  scratch: string,
  except: readonly string[] = [],
): Promise<string[] | undefined> {
  const stamp = join(scratch, `.team-stamp-${randomHex(4)}`);
  const pruned = except.flatMap((path) => ["-path", `./${path.replace(/[\\[*?]/g, "\\$&")}`, "-prune", "-o"]);
  try {
    writeFileSync(stamp, "");
    // The clock was set back.
    if (statSync(stamp).ctimeMs < moment) return undefined;
    utimesSync(stamp, moment / 1000, moment / 1000);
    return await findPaths(cwd, roots, [...pruned, "-cnewer", stamp]);
  } finally {
    rmSync(stamp, { force: true });
  }
}
