// A Python environment of the worktree's own, which sees the user's packages but not the user's copy of the project.

import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import type { Part } from "../project/environment/detect.ts";
import { isWithin } from "../protocol/globs.ts";
import { readJson, replaceFile } from "../system/files.ts";
import { findProgram, realOrGiven } from "../system/places.ts";
import { runProgram } from "../system/program.ts";
import { failureOf, type Site } from "./commands.ts";
import { isLink } from "./links.ts";
import { amendNotes, readNotes } from "./notes.ts";
import type { UsersPython } from "./python-packages.ts";
import { isVirtualEnv, shareCommands, sharePackages } from "./python-packages.ts";

const USUAL_NAMES = [".venv", "venv", "env", ".env"];
const FACTS_FILE = "team-facts.json";

/** Run by the user's interpreter: makes the empty environment, and reports what the user's one has. */
const SURVEY = `import sys
del sys.path[0]
import glob, importlib.util as util, json, os, site, sysconfig, venv
venv.EnvBuilder(symlinks=True).create(sys.argv[1])
sites = ([site.getusersitepackages()] if site.ENABLE_USER_SITE else []) + site.getsitepackages()
wheels = sysconfig.get_config_var("WHEEL_PKG_DIR") or os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
pip = [] if util.find_spec("pip") else glob.glob(os.path.join(wheels, "pip-*.whl"))[:1]
with open(os.path.join(sys.argv[1], "${FACTS_FILE}"), "w") as file:
    json.dump({"prefix": sys.prefix, "sites": [each for each in sites if os.path.isdir(each)], "pip": pip}, file)`;

/** The user's Python, which a worktree's environment was made from. */
export function describePython(virtualEnv: string): UsersPython | undefined {
  return readJson(join(virtualEnv, FACTS_FILE));
}

/** Returns whether the user's environment is this project's, and so has its dependencies already. */
export async function providePython(site: Site, parts: readonly Part[]): Promise<boolean> {
  const { team, worktree } = site;
  const { checkout } = team;
  if (readNotes(worktree)?.virtualEnv) return false;
  const part = parts.find(({ ecosystem }) => ecosystem.language === "python");
  const users = await usersEnvironment(site, part);
  const python = users
    ? join(users, "bin", "python")
    : part && ["python3", "python"].map((name) => findProgram(name, { root: checkout }, worktree.env)).find(Boolean);
  if (!python) return false;
  // Under the same name, so that a check such as `venv/bin/pytest` works.
  const isInCheckout = users !== undefined && isWithin(users, checkout) && users !== checkout;
  const name = isInCheckout ? relative(checkout, users) : join(part?.folder ?? ".", ".venv");
  const folder = join(worktree.cwd, name);
  // A set-up command may have linked the user's environment, or made one.
  if (isLink(folder)) rmSync(folder);
  if (existsSync(folder)) {
    if (isVirtualEnv(folder)) amendNotes(worktree, { virtualEnv: name });
    return false;
  }
  const survey = `${shellWord(python)} -B -c "$TEAM_SURVEY" ${shellWord(folder)}`;
  const failure = await failureOf(site, survey, { variables: { PYTHONPATH: undefined, TEAM_SURVEY: SURVEY } });
  replaceFile(join(folder, ".gitignore"), "*\n");
  const facts = describePython(folder);
  if (!facts) {
    team.warn?.(new TeamError("NO_VIRTUAL_ENV", { python }, { detail: failure?.output }));
    return false;
  }
  const hasProject = sharePackages(checkout, worktree.cwd, folder, facts);
  shareCommands(folder, facts);
  amendNotes(worktree, { virtualEnv: name });
  return isInCheckout || hasProject;
}

/** The active environment, or else the one that the project's tool would use in the checkout. */
async function usersEnvironment({ team, worktree: { env } }: Site, part?: Part): Promise<string | undefined> {
  const root = join(team.checkout, part?.folder ?? ".");
  // An agent that calls `team` has its own worktree's environment active.
  const active = env.VIRTUAL_ENV && (describePython(env.VIRTUAL_ENV)?.prefix ?? env.VIRTUAL_ENV);
  const found = [active, env.UV_PROJECT_ENVIRONMENT, ...USUAL_NAMES]
    .flatMap((path) => (path ? resolve(root, path) : []))
    .find(isVirtualEnv);
  if (found) return join(realOrGiven(dirname(found)), basename(found));
  const question = part?.ecosystem.findEnvironment;
  if (!question) return undefined;
  const [tool = "", ...args] = question.split(" ");
  const { tail } = await runProgram(tool, args, { cwd: root, env, signal: team.signal });
  return tail.split("\n").find(isVirtualEnv);
}
