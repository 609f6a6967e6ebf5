// Clones of real projects, each in a sandbox with the tools that it needs, and installed as its developer would have it.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { C_TOOLS, lend, python, rustupEnvironment } from "../test/goals/support/toolchains.js";
import { sandbox } from "../test/support/sandbox.js";
import { owner } from "./fixtures.js";
import { useRelease } from "./release.js";

const ask = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

/** The rivals get a full cache and need not ask the registry. Certificates named by variable would slow every Node start. */
const registry = () => ({
  npm_config_cache: ask("npm", "config", "get", "cache"),
  npm_config_registry: ask("npm", "config", "get", "registry"),
  npm_config_cafile: process.env.NODE_EXTRA_CA_CERTS,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
});

const DIRECT_CRATES =
  "cargo tree --depth 1 --edges normal --prefix none | sed -n '2,$s/^\\([^ ]*\\) v\\([^ ]*\\).*/-p \\1@\\2/p'";

/**
 * `install` is what a set-up script would run in each worktree, and `folder` what a copy would bring. `compile` is
 * what else it takes until the dependencies are as ready as the pool has them.
 */
export const KINDS = {
  npm: {
    folder: "node_modules",
    install: (repo) => (repo.has("package-lock.json") ? "npm ci" : "npm install --no-package-lock"),
    check: "npm test",
    equip: (repo) => watchInstalls(repo, "npm", "ci|install") && registry(),
  },
  pnpm: {
    folder: "node_modules",
    install: () => "pnpm install --frozen-lockfile",
    check: "pnpm test",
    equip: (repo) =>
      watchInstalls(repo, "pnpm", "install") && { ...registry(), npm_config_store_dir: ask("pnpm", "store", "path") },
  },
  python: {
    folder: ".venv",
    install: () => "python3 -m venv --system-site-packages .venv && .venv/bin/python -m pip install -q -e .",
    check: ".venv/bin/python -m pytest -q",
    equip(repo) {
      lend(repo, python().replace(/python[\d.]*$/, "python3"));
      // The build backend and the test runner are those of the interpreter, so no index is needed.
      return { PIP_NO_INDEX: "1", PIP_NO_BUILD_ISOLATION: "0", PIP_LOG: repo.path("../installs") };
    },
  },
  rust: {
    folder: "target",
    install: () => "cargo fetch",
    compile: `cargo build -q $(${DIRECT_CRATES})`,
    check: "cargo test",
    equip(repo) {
      lend(repo, "rustc", "rustdoc", ...C_TOOLS);
      watchInstalls(repo, "cargo", "fetch");
      return { ...rustupEnvironment(), CARGO_HOME: process.env.CARGO_HOME ?? `${process.env.HOME}/.cargo` };
    },
  },
};

/** Puts a tool on the sandbox's PATH behind a script that notes each of its installs. */
function watchInstalls(repo, tool, commands) {
  const real = ask("sh", "-c", `command -v ${tool}`);
  if (repo.has(`../bin/${tool}`)) repo.write({ [`../bin/${tool}`]: null });
  const note = `case $1 in ${commands}) echo "$*" >> '${repo.path("../installs")}';; esac`;
  return repo.write({ [`../bin/${tool}`]: `#!/bin/sh\n${note}\nexec '${real}' "$@"\n` });
}

/** With `released`, the folder of a built release, `team` is that one, and it installs by a set-up command. */
export function cloneOf(kind, source, { released } = {}) {
  const top = sandbox(owner);
  top.git("clone", "-q", resolve(source), "app");
  const repo = top.at("app").write({ "../installs": "" });
  const variables = Object.entries(KINDS[kind].equip(repo)).filter(([, value]) => value !== undefined);
  repo.env = { ...repo.env, ...Object.fromEntries(variables) };
  repo.install = KINDS[kind].install(repo);
  repo.provide = [repo.install, KINDS[kind].compile ?? []].flat().join(" && ");
  if (released) useRelease(repo, released);
  else repo.sh(repo.provide);
  repo.team("init", ...(released ? ["--setup", repo.install] : []));
  return repo;
}
