// Where a name leads on this machine.
import { accessSync, constants, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { hasCode } from "../messages/errors.ts";
import { ifPresent } from "./files.ts";
import type { Environment } from "./program.ts";

/** A relative entry of PATH is passed over: in a worktree it would name what an agent wrote. */
export function findProgram(name: string, { root }: { root: string }, env: Environment): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return (name.includes("/") ? [resolve(root, name)] : folders.map((folder) => join(folder, name))).find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    } catch {
      return false;
    }
  });
}

/** Where a write to a path would land, also when the file, or the target of a link on the way, does not exist yet. */
export function realDestination(path: string): string {
  const real = ifPresent(() => realpathSync.native(path));
  if (real) return real;
  const place = join(realDestination(dirname(path)), basename(path));
  const isLink = ifPresent(() => lstatSync(place))?.isSymbolicLink();
  return isLink ? realDestination(resolve(dirname(place), readlinkSync(place))) : place;
}

/** Whether this user could write in a folder, or make it. */
export function canWriteIn(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    return hasCode(error, "ENOENT") && canWriteIn(dirname(folder));
  }
}

/** A path without links, as far as it exists and may be read. */
export function realOrGiven(path: string): string {
  try {
    return realDestination(path);
  } catch {
    return path;
  }
}
