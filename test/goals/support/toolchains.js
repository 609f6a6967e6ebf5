// Lends this machine's compilers to a sandbox, whose PATH holds only what a test puts there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { onPath } from "../../support/sandbox.js";

/** Rust links with these too. */
export const C_TOOLS = ["cc", "as", "ld", "ar"];

/** Where this machine has a program. A missing one fails the test, so that no project is left out unnoticed. */
export function locate(name) {
  const found = onPath(name);
  assert.ok(found, `The goal tests need ${name} on PATH. .ci/run shows how to install it.`);
  return found;
}

/** Puts programs on the PATH of `folder`'s sandbox. Each is a name to look up, or a whole path. */
export function lend(folder, ...programs) {
  for (const program of programs) {
    const link = join(folder.env.PATH, program.split("/").at(-1));
    if (!existsSync(link)) symlinkSync(program.includes("/") ? program : locate(program), link);
  }
}

/** The interpreter itself: what PATH has may be a version manager's script, which needs the real HOME. */
export function python() {
  return execFileSync(locate("python3"), ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
}

/** What rustup needs to find its toolchains under another HOME. They lie beside Cargo's own folder. */
export function rustupEnvironment() {
  const home = dirname(dirname(locate("cargo"))).replace(/cargo$/, "rustup");
  return existsSync(join(home, "toolchains")) ? { RUSTUP_HOME: home, RUSTUP_AUTO_INSTALL: "0" } : {};
}
