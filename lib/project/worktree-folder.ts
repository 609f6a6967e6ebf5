import { basename, join, resolve } from "node:path";
import { sha256 } from "../protocol/pins.ts";
import { canWriteIn, realOrGiven } from "../system/places.ts";
import type { Project } from "./config.ts";

/**
 * Beside the checkout: inside it, the project's test runner would find every worktree's tests. Where the
 * checkout's parent is not writable, as in a dev container, they go in the user's home folder.
 */
export function worktreeFolder({ root, config }: Project): string {
  const beside = resolve(root, config.worktrees?.directory ?? `../${basename(root)}.team`);
  if (config.worktrees?.directory || canWriteIn(beside)) return beside;
  const state = process.env.XDG_STATE_HOME || join(process.getBuiltinModule("node:os").homedir(), ".local", "state");
  return join(realOrGiven(state), "team", `${basename(root)}-${sha256(root).slice(0, 8)}.team`);
}
