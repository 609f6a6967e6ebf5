import type { ProjectConfig } from "../../generated/types.ts";
import type { Detected, Part } from "./detect.ts";
import { ECOSYSTEMS } from "./ecosystems.ts";

/** What people write for an install, beside the commands of the table. */
const PLAIN_INSTALL =
  /^(yarn|(npm|pnpm|yarn|bun) i(nstall)?|uv sync|poetry install)( --(frozen(-lockfile)?|immutable|no-[a-z-]+))*$/;

export interface InstallStep {
  command: string;
  /** What it installs. */
  parts: Part[];
  /** It does nothing but install, so dependencies that are at hand can stand in for it. */
  isPlain: boolean;
}

export interface Preparation {
  install: InstallStep[];
  /** No setting asks for the install, so the project may well have done without it. */
  isImplied: boolean;
  setup?: string;
}

/** The commands that make a worktree ready. A `setup` that only installs counts as `install`. */
export function preparationOf({ worktrees = {} }: ProjectConfig, detected: Detected): Preparation {
  const isPlain = (command: string): boolean =>
    command === detected.install ||
    PLAIN_INSTALL.test(command) ||
    ECOSYSTEMS.some(({ install, installUnlocked }) => command === install || command === installUnlocked);
  const setupInstalls = worktrees.install === undefined && isPlain(worktrees.setup ?? "");
  const command = setupInstalls ? worktrees.setup : worktrees.install;
  const setup = setupInstalls ? undefined : worktrees.setup;
  const { parts } = detected;
  if (command === false) return { install: [], isImplied: false, setup };
  const install =
    command === undefined || command === detected.install
      ? parts.flatMap((part) => (part.install ? { command: part.install, parts: [part], isPlain: true } : []))
      : [{ command, parts: parts.filter((part) => part.ecosystem.install), isPlain: isPlain(command) }];
  return { install, isImplied: command === undefined, setup };
}
