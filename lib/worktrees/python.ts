// A Python environment of the worktree's own, which sees the user's packages but not the user's copy of the project.
import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { shellWord } from "../messages/catalogue.ts";
import type { Part } from "../project/environment/detect.ts";
import { isWithin } from "../protocol/globs.ts";
import { ifPresent, namesIn, readIfPresent, readJson, replaceFile } from "../system/files.ts";
import { findProgram, realOrGiven } from "../system/places.ts";
import { runProgram } from "../system/program.ts";
import { failureOf, type Site } from "./commands.ts";
import { isLink } from "./links.ts";
import { amendNotes, readNotes } from "./notes.ts";
import { replacePaths } from "./variables.ts";

const USUAL_NAMES = [".venv", "venv", "env", ".env"];
const FACTS_FILE = "team-facts.json";
/** Python reads these by name, and whatever is installed in the worktree later must come first. */
const PATH_FILE = "zz-team.pth";

/** Run by the user's interpreter: makes the empty environment, and reports what the user's one has. */
const SURVEY = `import sys
del sys.path[0]
import glob, importlib.metadata as metadata, importlib.util as util, json, os, site, sysconfig, venv
venv.EnvBuilder(symlinks=True).create(sys.argv[1])
sites = ([site.getusersitepackages()] if site.ENABLE_USER_SITE else []) + site.getsitepackages()
wheels = sysconfig.get_config_var("WHEEL_PKG_DIR") or os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
pip = [] if util.find_spec("pip") else glob.glob(os.path.join(wheels, "pip-*.whl"))[:1]
scripts = {name: "pip._internal.cli.main:main" for name in ("pip", "pip3")}
for each in reversed(list(metadata.distributions(path=sites))):
    scripts.update((point.name, point.value) for point in each.entry_points if point.group == "console_scripts")
with open(os.path.join(sys.argv[1], "${FACTS_FILE}"), "w") as file:
    json.dump({"prefix": sys.prefix, "sites": [each for each in sites if os.path.isdir(each)], "pip": pip, "scripts": scripts}, file)`;

interface Facts {
  prefix: string;
  /** The folders of the user's packages. */
  sites: string[];
  /** Python's own copy of pip, where the user's environment has none. */
  pip: string[];
  /** Each command's entry point, as `module:function`. */
  scripts: Record<string, string>;
}

const isVirtualEnv = (folder: string): boolean => existsSync(join(folder, "pyvenv.cfg"));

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
  if (existsSync(folder)) return false;
  const survey = [python, "-B", "-c", SURVEY, folder].map(shellWord).join(" ");
  await failureOf(site, survey, { variables: { PYTHONPATH: undefined } });
  const facts = readJson<Facts>(join(folder, FACTS_FILE));
  replaceFile(join(folder, ".gitignore"), "*\n");
  if (!facts) return false;
  const hasProject = sharePackages(checkout, worktree.cwd, folder, facts);
  shareCommands(folder, facts);
  amendNotes(worktree, { virtualEnv: name });
  return isInCheckout || hasProject;
}

/** The active environment, or else the one that the project's tool would use in the checkout. */
async function usersEnvironment({ team, worktree: { env } }: Site, part?: Part): Promise<string | undefined> {
  const root = join(team.checkout, part?.folder ?? ".");
  // An agent that calls `team` has its own worktree's environment active.
  const active = env.VIRTUAL_ENV && (readJson<Facts>(join(env.VIRTUAL_ENV, FACTS_FILE))?.prefix ?? env.VIRTUAL_ENV);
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

/**
 * Python reads `.pth` files only in its own environment, so the user's can be on the path without theirs.
 * Those are repeated here, with the worktree in place of the checkout. Returns whether any led there.
 */
function sharePackages(checkout: string, worktree: string, folder: string, { prefix, sites, pip }: Facts): boolean {
  const version = namesIn(join(folder, "lib"))[0] as string;
  const own = join(folder, "lib", version, "site-packages");
  const isSource = (path: string): boolean =>
    isWithin(path, checkout) &&
    ![prefix, ...sites].some((each) => isWithin(path, realOrGiven(each)) && !isWithin(checkout, each));
  const moved = (path: string): string =>
    isSource(realOrGiven(path)) ? join(worktree, relative(checkout, realOrGiven(path))) : path;
  const redirect = (text: string): string =>
    replacePaths(text, checkout, worktree, (path) => isSource(join(checkout, relative(worktree, path))));
  const [first, paths, imports]: [string[], string[], string[]] = [[], [], []];
  let hasProject = false;
  for (const site of sites) {
    for (const name of namesIn(site).sort()) {
      const read = (...more: string[]): string => readIfPresent(join(site, name, ...more)) ?? "";
      if (name.endsWith(".pth")) {
        for (const line of read().split(/\r?\n/)) {
          if (/^import[ \t]/.test(line)) imports.push(redirect(line));
          else if (/^[^#\s]/.test(line)) paths.push(moved(resolve(site, line.trimEnd())));
        }
      } else if (/editable.*\.py$/.test(name) && redirect(read()) !== read()) {
        // The module through which an editable install maps package names to folders.
        replaceFile(join(own, name), redirect(read()));
      } else if (name.endsWith(".dist-info")) {
        const origin = readJson<{ url: string; dir_info?: { editable?: boolean } }>(
          join(site, name, "direct_url.json"),
        );
        const source = origin?.dir_info ? fileURLToPath(origin.url) : "";
        if (!source || moved(source) === source) continue;
        hasProject = true;
        // `pip install .` copied the checkout's code, so the worktree's must be found before that copy.
        if (!origin?.dir_info?.editable) first.push(join(moved(source), "src"), moved(source));
      }
    }
  }
  const sources = paths.filter((path) => isWithin(path, worktree));
  replaceFile(join(own, PATH_FILE), [...first, ...sources, ...sites, ...paths, ...pip, ...imports, ""].join("\n"));
  return hasProject || sources.length > 0;
}

/** The user's `pytest` and `pip` name the user's interpreter in their first line, so the worktree gets its own. */
function shareCommands(folder: string, { prefix, scripts }: Facts): void {
  const bin = join(folder, "bin");
  const python = `exec ${shellWord(join(bin, "python"))}`;
  const isFree = (name: string): boolean => !existsSync(join(bin, name)) && !isLink(join(bin, name));
  for (const [name, point] of Object.entries(scripts)) {
    const [, module, call] = /^([\w.]+)\s*:\s*([\w.]+)/.exec(point) ?? [];
    if (!call || name.includes("/") || !isFree(name)) continue;
    // Both a shell script and Python, as pip writes them where the interpreter's path is long or has spaces.
    const launcher = `#!/bin/sh\n''':'\n${python} "$0" "$@"\n'''\n`;
    const body = `import sys\nfrom ${module} import ${call.split(".")[0]}\nif __name__ == "__main__":\n    sys.exit(${call}())\n`;
    replaceFile(join(bin, name), launcher + body, 0o755);
  }
  if (!isVirtualEnv(prefix)) return;
  for (const name of namesIn(join(prefix, "bin")).filter(isFree)) {
    const program = join(prefix, "bin", name);
    const size = ifPresent(() => statSync(program).size) ?? 0;
    const isScript =
      size > 0 && size < 2 ** 20 && /^#!.*python/.test(ifPresent(() => readFileSync(program, "utf8")) ?? "");
    if (isScript) replaceFile(join(bin, name), `#!/bin/sh\n${python} ${shellWord(program)} "$@"\n`, 0o755);
    else symlinkSync(program, join(bin, name));
  }
}
