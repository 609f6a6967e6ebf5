// Which of the compilations in a Cargo build folder would serve another worktree too.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { ifPresent, namesIn, readIfPresent } from "../../system/files.ts";
import { placeOf } from "./originals.ts";
import { outputOf } from "./tools.ts";

/** Cargo corrects the paths in its own notes, and in object files they only serve a debugger. */
const MAY_NAME_ITS_PLACE = /^deps\/[^/]+\.d$|^build\/[^/]+\/([^/]+\.d|output|root-output|stderr|out\/.*\.[oa])$/;
const INCLUDED = /\binclude(_str|_bytes)?!\s*\(\s*concat!\s*\(\s*env!\s*\(\s*"OUT_DIR"/g;

interface Crate {
  name: string;
  /** Absent for a crate that is known by its path. */
  source?: string;
}

/** Cargo names all files of one compilation, which it calls a unit, with the same hash. */
export function unitOf(path: string): string | undefined {
  return /-([0-9a-f]{16})\b/.exec(path)?.[1];
}

/** The units of crates from a registry or from git, but for those that may use this worktree's path as they run. */
export async function foreignUnits(worktree: string, top: string, debug: string): Promise<Set<string | undefined>> {
  const crates = (parse(readIfPresent(join(top, "Cargo.lock")) ?? "").package ?? []) as unknown as Crate[];
  const isForeign = (name: string): boolean => {
    const named = crates.filter((crate) => crate.name === name);
    return named.length > 0 && named.every(({ source }) => source);
  };
  const units = namesIn(join(debug, ".fingerprint")).flatMap((name) =>
    isForeign(name.slice(0, name.lastIndexOf("-"))) ? (unitOf(name) ?? []) : [],
  );
  if (units.length === 0) return new Set();
  const place = placeOf(worktree);
  const found = await outputOf(debug, "grep", ["-rlF", "--null", "-e", place, "--", "build", "deps"], [1]);
  if (found === undefined) return new Set();
  const naming = found.split("\0");
  const bound = new Set(naming.flatMap((path) => (MAY_NAME_ITS_PLACE.test(path) ? [] : unitOf(path))));
  // What lies in a build script's `out` folder is that script's own, and no note of the compiler's.
  for (const path of naming.filter((each) => each.endsWith(".d") && !dirname(each).includes("/out")))
    if (onlyIncludes(readIfPresent(join(debug, path)) ?? "", place)) bound.delete(unitOf(path));
  return new Set(units.filter((unit) => !bound.has(unit)));
}

/**
 * Many crates, serde among them, compile in a file that their build script wrote. Its path is then in the crate, but
 * only for a debugger. `notes` is the compiler's list of the files and variables that went into the crate.
 */
function onlyIncludes(notes: string, place: string): boolean {
  const variables = Array.from(notes.matchAll(/^# env-dep:(.*)/gm), ([, setting = ""]) => setting);
  if (variables.some((setting) => setting.includes(place) && !setting.startsWith("OUT_DIR="))) return false;
  const sources = Array.from(notes.matchAll(/^([^#\n].*):$/gm), ([, path = ""]) =>
    ifPresent(() => readFileSync(path.replaceAll("\\ ", " "), "latin1")),
  );
  return (
    sources.some((text) => text?.includes("OUT_DIR")) &&
    sources.every((text) => text !== undefined && !text.replace(INCLUDED, "").includes("OUT_DIR"))
  );
}
