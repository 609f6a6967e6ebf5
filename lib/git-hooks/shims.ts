import {
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { basename, join } from "node:path";
import { ifPresent, namesIn, packagePath, readIfPresent, removeIfEmpty, replaceFile } from "../system/files.ts";
import { HOOK_NAMES } from "./folders.ts";

/** Beside the shims: the script that they source, and the sign that they call the project's hook folder. */
const SCRIPT = "team.sh";
const FORWARDS = "forwards";

const FIRST_LINES = "#!/bin/sh\n# Installed by team";
const LAST_LINE = "# End of team's lines.\n";

/** Forwarded whether or not the project has them yet. Others cost time or change what git does by being there. */
const EVERYDAY_HOOKS = [
  ...HOOK_NAMES,
  ...["applypatch-msg", "pre-applypatch", "post-applypatch", "pre-merge-commit", "prepare-commit-msg"],
  ...["pre-rebase", "post-rewrite", "post-checkout", "post-merge", "pre-auto-gc"],
];

export function shipped(name: "shim" | "npx" | "project-hook" | "take-turn.sh" | typeof SCRIPT): string {
  return readFileSync(packagePath("hooks", name), "utf8");
}

function isExecutable(path: string): boolean {
  const found = ifPresent(() => statSync(path));
  return !!found?.isFile() && (found.mode & 0o111) !== 0;
}

function entryExists(path: string): boolean {
  return ifPresent(() => lstatSync(path)) !== undefined;
}

/** The lines that someone has added to a shim; undefined for a file that is no shim. */
function additionsTo(path: string): string | undefined {
  const text = readIfPresent(path);
  return text?.startsWith(FIRST_LINES) ? (text.split(LAST_LINE)[1] ?? "") : undefined;
}

/**
 * Displaced hooks keep their names and their depth, and links to their neighbours, because many
 * find their work by `basename $0` and their helpers by `dirname $0`.
 */
function keptFolder(folder: string): string {
  return `${folder}-before-team`;
}

function isNeighbourLink(folder: string, name: string): boolean {
  const path = join(keptFolder(folder), name);
  return lstatSync(path).isSymbolicLink() && readlinkSync(path) === neighbour(folder, name);
}

function neighbour(folder: string, name: string): string {
  return join("..", basename(folder), name);
}

export function hasShim(folder: string, name: string): boolean {
  const path = join(folder, name);
  return additionsTo(path) !== undefined && isExecutable(path) && readIfPresent(join(folder, SCRIPT)) !== undefined;
}

export function areShimsCurrent(folder: string): boolean {
  const shim = shipped("shim");
  const isCurrent = (name: string): unknown =>
    hasShim(folder, name) && readIfPresent(join(folder, name))?.startsWith(shim);
  return HOOK_NAMES.every(isCurrent) && readIfPresent(join(folder, SCRIPT)) === shipped(SCRIPT);
}

/** The file in a hook folder that runs more than team's part, if there is one. */
export function foreignHook(folder: string, name: string): string | undefined {
  const path = join(folder, name);
  const hook = additionsTo(path)?.trim() === "" ? join(keptFolder(folder), name) : path;
  return isExecutable(hook) ? hook : undefined;
}

export interface Placement {
  /** The project's hook folder, for shims that stand elsewhere. */
  forwardTo?: string;
  /** False for shims that only forward. */
  withTeam?: boolean;
}

/** Every step can be repeated, so the next call completes one that was cut short. */
export function placeShims(folder: string, { forwardTo, withTeam = true }: Placement = {}): void {
  const shim = shipped("shim");
  if (forwardTo) replaceFile(join(folder, FORWARDS), "");
  if (withTeam) replaceFile(join(folder, SCRIPT), shipped(SCRIPT));
  const theirs = forwardTo ? namesIn(forwardTo).filter((name) => /^[a-z0-9]+(-[a-z0-9]+)+$|^update$/.test(name)) : [];
  const names = forwardTo ? [...new Set([...EVERYDAY_HOOKS, ...theirs])] : [...aliasesIn(folder), ...HOOK_NAMES];
  for (const name of names) {
    const path = join(folder, name);
    const additions = additionsTo(path);
    if (additions === undefined && entryExists(path)) keep(folder, name);
    replaceFile(path, shim + (additions ?? ""), 0o755);
  }
  const kept = keptFolder(folder);
  if (!entryExists(kept)) return;
  for (const name of namesIn(folder)) {
    const isNeighbour = !name.endsWith(".sample") && name !== SCRIPT && additionsTo(join(folder, name)) === undefined;
    if (isNeighbour && !entryExists(join(kept, name))) symlinkSync(neighbour(folder, name), join(kept, name));
  }
}

/** Other hooks that are links to one of those that a shim replaces. */
function aliasesIn(folder: string): string[] {
  const real = ifPresent(() => realpathSync(folder)) ?? folder;
  const replaced = HOOK_NAMES.map((name) => join(real, name));
  return namesIn(folder).filter((name) => {
    const target = ifPresent(() => realpathSync(join(folder, name)));
    return target && replaced.includes(target) && !replaced.includes(join(real, name));
  });
}

/** A hook that has overwritten a shim takes the place of the one that was kept, which stays as a numbered file. */
function keep(folder: string, name: string): void {
  const [path, kept] = [join(folder, name), join(keptFolder(folder), name)];
  mkdirSync(keptFolder(folder), { recursive: true });
  if (entryExists(kept) && readIfPresent(kept) !== readIfPresent(path)) {
    // A manager that set the shim aside meant that place for the hook that was there before.
    const aside = namesIn(folder).find(
      (other) => other.startsWith(`${name}.`) && additionsTo(join(folder, other)) === "",
    );
    let serial = 1;
    while (entryExists(`${kept}.${serial}`)) serial++;
    renameSync(kept, aside ? join(folder, aside) : `${kept}.${serial}`);
  }
  renameSync(path, kept);
}

/** Puts the kept hooks back. A shim to which lines were added stays, and runs only the project's part. */
export function removeShims(folder: string): void {
  const kept = keptFolder(folder);
  for (const name of [SCRIPT, FORWARDS]) rmSync(join(folder, name), { force: true });
  for (const name of namesIn(kept)) if (isNeighbourLink(folder, name)) rmSync(join(kept, name));
  const shims = namesIn(folder).filter((name) => additionsTo(join(folder, name))?.trim() === "");
  for (const name of shims) rmSync(join(folder, name));
  for (const name of namesIn(kept)) {
    if (!entryExists(join(folder, name))) renameSync(join(kept, name), join(folder, name));
  }
  removeIfEmpty(kept);
}
