// The environment variables of whatever runs in a worktree.
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, relative } from "node:path";
import { attemptIn } from "../clone/attempts.ts";
import type { Team } from "../clone/team.ts";
import { isSparse, type Worktree } from "../git/worktree-index.ts";
import { isWithin } from "../protocol/globs.ts";
import { sha256 } from "../protocol/pins.ts";
import { readIfPresent } from "../system/files.ts";
import { realOrGiven } from "../system/places.ts";
import { MARKS } from "../system/processes.ts";
import type { Environment } from "../system/program.ts";
import { ignoreRulesFor } from "./ignored-output.ts";
import { notesOf } from "./notes.ts";

/** From above the usual development servers to below the ports that systems hand out themselves. */
const FIRST_PORT = 20_000;
const PORT_RANGES = 1200;
const PORTS_PER_SLOT = 10;

/** These say where the user and their tools live, also if that is in the checkout. */
const LEFT_ALONE = /^(HOME|TMPDIR|SHELL|_|(TEAM|GIT|XDG|CLAUDE|CODEX)_.*)$/;
/** Lists of folders in which tools look for code. */
const SEARCH_PATH = /(PATH|LIB)$/;
/** With one build folder for all, Cargo takes another worktree's build for this one's. */
const CARGO_FOLDERS = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];

/** All the variables for a command or an agent in a worktree. None leads to the sources in the user's checkout. */
export async function worktreeEnvironment(team: Team, worktree: Worktree): Promise<Environment> {
  const { repo, checkout } = team;
  const { slot, mark, run, virtualEnv } = await notesOf(repo, worktree);
  const attempt = attemptIn({ ...repo, gitDir: worktree.gitDir });
  // An agent that calls `team` brings variables that lead to its own worktree.
  const callers = worktree.env.TEAM_CHECKOUT === checkout ? worktree.env.TEAM_WORKTREE : team.attempt?.worktree;
  // An isolated task has no code of its own to be led to.
  const others = isSparse(worktree) ? [] : [callers, checkout].filter((each) => each && each !== worktree.cwd);
  const env = (others as string[]).reduce((each, from) => redirected(each, from, worktree.cwd), { ...worktree.env });
  if (virtualEnv) {
    const folder = join(worktree.cwd, virtualEnv);
    const PATH = [join(folder, "bin"), env.PATH].filter(Boolean).join(delimiter);
    Object.assign(env, { PATH, VIRTUAL_ENV: folder, UV_PROJECT_ENVIRONMENT: folder });
  }
  for (const name of sharedBuildFolders(worktree)) env[name] = join(worktree.cwd, "target");
  // Each clone begins at a range of its own, so that two projects on one machine seldom meet.
  const range = (Number.parseInt(sha256(repo.commonDir).slice(0, 8), 16) + slot) % PORT_RANGES;
  return {
    ...env,
    ...(run && { TEAM_RUN: run }),
    ...(attempt && { TEAM_RUN: attempt.run, TEAM_TASK: attempt.task, TEAM_ATTEMPT: String(attempt.attempt) }),
    ...ignoreRulesFor(worktree),
    PWD: worktree.cwd,
    TEAM_CHECKOUT: checkout,
    TEAM_WORKTREE: worktree.cwd,
    TEAM_SLOT: String(slot),
    TEAM_PORT: String(FIRST_PORT + range * PORTS_PER_SLOT),
    [MARKS]: `${env[MARKS] ?? ""},${mark}`,
  };
}

function sharedBuildFolders({ cwd, env }: Worktree): string[] {
  const cargoHome = env.CARGO_HOME ?? join(env.HOME ?? "", ".cargo");
  const settings = existsSync(join(cwd, "Cargo.toml"))
    ? ["config.toml", "config"].map((name) => readIfPresent(join(cargoHome, name))).join("\n")
    : "";
  return [
    ...CARGO_FOLDERS.filter((name) => env[name]),
    ...(/^\s*(build\.)?target-dir\b/m.test(settings) ? ["CARGO_TARGET_DIR"] : []),
    ...(/^\s*(build\.)?build-dir\b/m.test(settings) ? ["CARGO_BUILD_BUILD_DIR"] : []),
  ];
}

function redirected(env: Environment, checkout: string, cwd: string): Environment {
  const redirect = (name: string, value: string): string =>
    SEARCH_PATH.test(name)
      ? value
          .split(delimiter)
          .map((entry) => searchedFolder(checkout, cwd, entry))
          .join(delimiter)
      : // A key or a database that only the checkout has is meant as it stands.
        replacePaths(value, checkout, cwd, existsSync);
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, !value || LEFT_ALONE.test(name) ? value : redirect(name, value)]),
  );
}

/** The worktree's folder in place of one in the checkout, unless that is where the user keeps tools. */
function searchedFolder(checkout: string, worktree: string, entry: string): string {
  const real = isAbsolute(entry) ? realOrGiven(entry) : "";
  if (!isWithin(real, checkout) || isWithin(real, worktree)) return entry;
  const path = relative(checkout, real);
  const top = path.split("/")[0] as string;
  const isBeside = (name: string): boolean => existsSync(join(real, "..", name));
  const isHidden = top.startsWith(".") && !existsSync(join(worktree, path)) && !isBeside("pyvenv.cfg");
  const holdsTools = top === ".git" || isHidden || isBeside("conda-meta");
  return holdsTools ? entry : join(worktree, path);
}

/** Puts the worktree's path for each of the checkout's in a text, where `isWanted` accepts the new one. */
export function replacePaths(
  text: string,
  checkout: string,
  worktree: string,
  isWanted: (path: string) => boolean = () => true,
): string {
  if (!text.includes(checkout)) return text;
  const literal = checkout.replace(/[^\w/]/g, "\\$&");
  const path = new RegExp(`(?<![\\w.]{3})${literal}(/[^\\s:;,'"]*)?(?![^\\s:;,'"])`, "g");
  return text.replace(path, (found, rest = "") =>
    !isWithin(found, worktree) && isWanted(worktree + rest) ? worktree + rest : found,
  );
}
