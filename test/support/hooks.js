// Hooks that say when they ran, and the real hook managers from node_modules.
import { mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE } from "./sandbox.js";

const MODULES = realpathSync(join(PACKAGE, "node_modules"));

/** A shell line that notes a word in $HOME/ran, and fails while $HOME/fail exists. */
export const noting = (word) => `echo ${word} >>"$HOME/ran"; test ! -e "$HOME/fail"`;

/** The words noted since the last call. */
export function ran(folder) {
  const home = folder.at(folder.env.HOME);
  const words = home.has("ran") ? home.read("ran").trim().split("\n") : [];
  rmSync(home.path("ran"), { force: true });
  return words;
}

export function failHooks(folder, fail = true) {
  folder.at(folder.env.HOME).write({ fail: fail ? "" : null });
}

/** Makes a package's program one of the project's, as `npm install` would. */
export function addProgram(repo, ...names) {
  mkdirSync(repo.path("node_modules", ".bin"), { recursive: true });
  repo.write({ "node_modules/.gitignore": "*\n" });
  for (const name of names)
    symlinkSync(realpathSync(join(MODULES, ".bin", name)), repo.path("node_modules", ".bin", name));
}

export function installHusky(repo, scripts) {
  addProgram(repo, "husky", "lint-staged");
  repo.commit(Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`.husky/${name}`, text])));
  repo.sh("node_modules/.bin/husky");
}

export function installLefthook(repo, config) {
  addProgram(repo, "lefthook");
  repo.commit({ "lefthook.yml": config });
  repo.sh("node_modules/.bin/lefthook install");
}

/** Stages these files and commits the index. Gives the exit code, and all that was printed as `output`. */
export function tryCommit(folder, files, ...flags) {
  folder.write(files);
  if (Object.keys(files).length > 0) folder.git("add", "-A", "--", ...Object.keys(files));
  const message = flags.includes("-m") ? [] : ["-m", "change"];
  const { status, stdout, stderr } = folder.exec("git", ["commit", "-q", ...message, ...flags]);
  return { status, output: stdout + stderr };
}

/** The result file of a claimed worktree, as files to write. */
export function resultOf(worktree, result = { summary: "Did it" }) {
  return { [worktree.claim.result.slice(worktree.root.length + 1)]: JSON.stringify(result) };
}

/** Runs the first command in a hook's output that starts with these words. */
export function pasteFrom(folder, { output }, words) {
  return folder.sh(new RegExp(`: (${words}.*)`).exec(output)[1]);
}

/** An environment in which each start of team is noted. */
export function countingStarts(folder) {
  const home = folder.at(folder.env.HOME);
  const counter = `if (process.argv[2] === "git-hook") fs.appendFileSync(process.env.HOME + "/ran", "team:" + process.argv[4] + "\\n");`;
  home.write({ "count.cjs": `const fs = require("node:fs");\n${counter}\n` });
  return Object.assign(folder.at(folder.root, { NODE_OPTIONS: `--require ${home.path("count.cjs")}` }), {
    claim: folder.claim,
  });
}
