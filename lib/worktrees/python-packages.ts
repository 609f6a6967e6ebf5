// Lets a new, empty Python environment use what the user's has, without a copy and without changing it.

import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { shellWord } from "../messages/catalogue.ts";
import { isWithin } from "../protocol/globs.ts";
import { ifPresent, namesIn, readIfPresent, readJson, replaceFile } from "../system/files.ts";
import { realOrGiven } from "../system/places.ts";
import { isLink } from "./links.ts";
import { replacePaths } from "./variables.ts";

/** Python reads these by name, and whatever is installed in the worktree later must come first. */
const PATH_FILE = "zz-team.pth";

export interface UsersPython {
  prefix: string;
  /** The folders of the user's packages. */
  sites: string[];
  /** Python's own copy of pip, where the user's environment has none. */
  pip: string[];
}

export function isVirtualEnv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/**
 * Python reads `.pth` files only in its own environment, so the user's can be on the path without theirs.
 * Those are repeated here, with the worktree in place of the checkout. Returns whether any led there.
 */
export function sharePackages(
  checkout: string,
  worktree: string,
  folder: string,
  { prefix, sites, pip }: UsersPython,
): boolean {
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
export function shareCommands(folder: string, { prefix, sites }: UsersPython): void {
  const bin = join(folder, "bin");
  const python = `exec ${shellWord(join(bin, "python"))}`;
  const isFree = (name: string): boolean => !existsSync(join(bin, name)) && !isLink(join(bin, name));
  for (const [name, point] of entryPoints(sites)) {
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

/** The commands that installed packages declare, each with its `module:function`. */
function entryPoints(sites: readonly string[]): [name: string, point: string][] {
  const declared = sites
    .flatMap((site) => namesIn(site).map((name) => join(site, name)))
    .filter((path) => /\.(dist|egg)-info$/.test(path))
    .map((path) =>
      /^\[console_scripts\]\s*\n((?:(?!\[).*\n?)*)/m.exec(readIfPresent(join(path, "entry_points.txt")) ?? ""),
    )
    .flatMap((section) => [...(section?.[1] ?? "").matchAll(/^\s*(\S+?)\s*=\s*(.+)/gm)]);
  const pip = ["pip", "pip3"].map((name) => ["", name, "pip._internal.cli.main:main"]);
  return [...declared, ...pip].map(([, name = "", point = ""]) => [name, point]);
}
