import { basename, resolve } from "node:path";
import type { Project } from "./config.ts";

/** Beside the checkout: inside it, the project's test runner would find every worktree's tests. */
export function worktreeFolder({ root, config }: Project): string {
  return resolve(root, config.worktrees?.directory ?? `../${basename(root)}.team`);
}
