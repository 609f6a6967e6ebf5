// A project whose install is a script that counts its runs, so that a test can tell a warm worktree from a fresh one.
import { project } from "./sandbox.js";

const INSTALL = `#!/bin/sh
echo "$PWD" >> "$TEAM_CHECKOUT/../installs"
mkdir -p node_modules/left/lib node_modules/right/lib node_modules/.bin
echo left > node_modules/left/lib/index.js
echo right > node_modules/right/lib/index.js
cp version node_modules/version
printf '#!/bin/sh\\ncat "%s/src/code"\\n' "$PWD" > node_modules/.bin/show
chmod +x node_modules/.bin/show
ln -s "$PWD/src" node_modules/own
ln -s left node_modules/alias
ln "$TEAM_CHECKOUT/../store" node_modules/linked
`;

/** `sources` more files make a checkout large enough for the pool to keep. */
export function pooled(t, { files, worktrees, sources = 0, config } = {}) {
  const many = Array.from({ length: sources }, (_, index) => [`src/m${index % 5}/file-number-${index}.js`, `${index}`]);
  return project(t, {
    files: {
      ...{ "install.sh": INSTALL, version: "1", "src/code": "code", ".gitignore": "node_modules\ndist\n" },
      ...Object.fromEntries(many),
      ...files,
    },
    config: { worktrees: { install: "./install.sh version", ...worktrees }, ...config },
  }).write({ "../store": "stored", "../installs": "" });
}

export const linesOf = (repo, name) => repo.read(`../${name}`).split("\n").filter(Boolean);

/** Every entry of a worktree with its kind, mode and content, where its own path reads as HERE. */
export function contentsOf(worktree) {
  const script = `
    const fs = require("fs"), here = process.cwd(), all = {};
    const walk = (folder) => fs.readdirSync(folder).forEach((name) => {
      const path = folder + "/" + name, stats = fs.lstatSync(path);
      if (["./.git", "./.team-orchestrator"].includes(path)) return;
      const text = stats.isFile() ? fs.readFileSync(path, "utf8") : stats.isSymbolicLink() ? fs.readlinkSync(path) : "";
      all[path] = stats.mode.toString(8) + " " + text.replaceAll(here, "HERE");
      if (stats.isDirectory()) walk(path);
    });
    walk(".");
    console.log(JSON.stringify(all));`;
  return JSON.parse(worktree.exec("node", ["-e", script]).stdout);
}
