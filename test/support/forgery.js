// Rewrites a run's history with git's plumbing alone, as someone who skips every hook could.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE, sha256 } from "./sandbox.js";

export const version = (text) => ({
  mode: text === null ? null : "100644",
  sha256: text === null ? null : sha256(text),
});

/** Makes an SSH key beside the repository. Returns its file, public line and fingerprint. */
export function sshKey(folder, name, ...type) {
  const file = join(folder.env.HOME, name);
  folder.exec("ssh-keygen", [
    "-q",
    "-N",
    "",
    "-C",
    `${name}@example.com`,
    "-f",
    file,
    "-t",
    ...(type[0] ? type : ["ed25519"]),
  ]);
  const fingerprint = folder.exec("ssh-keygen", ["-l", "-f", file]).stdout.split(" ")[1];
  return { file, line: readFileSync(`${file}.pub`, "utf8").trim(), fingerprint };
}

/** A bare repository with the shipped pre-receive hook, as the remote `origin` that has `main`. */
export function guardedServer(repo) {
  const server = repo.at("../server.git");
  repo.git("init", "-q", "--bare", server.root);
  server.write({ "hooks/pre-receive": readFileSync(join(PACKAGE, "hooks", "pre-receive"), "utf8") });
  repo.git("remote", "add", "origin", server.root);
  repo.git("push", "-q", "--no-verify", "origin", "main");
  return server;
}

/** Pushes past the local hooks. Returns what the server said, and asserts that it refused. */
export function refusedPush(repo, ...refspecs) {
  const { status, stderr } = repo.exec("git", ["push", "--no-verify", "--force", "origin", ...refspecs]);
  assert.notEqual(status, 0, `the server took ${refspecs}`);
  assert.match(stderr, /pre-receive hook declined/);
  return stderr;
}

export class Forger {
  /** Remembers the run as it is now. */
  constructor(repo) {
    this.repo = repo;
    this.folder = `.team-orchestrator/runs/${repo.id}`;
    this.recordPath = `.team-orchestrator/landed/${repo.id}.json`;
    this.log = repo.team("log", "--run", repo.id).events;
    this.tip = this.log.at(-1).commit;
  }

  plumb(args, input) {
    const env = { ...this.repo.env, GIT_INDEX_FILE: this.repo.path("../forger.index") };
    const { status, stdout, stderr } = this.repo.exec("git", args, { input, env });
    assert.equal(status, 0, `git ${args.join(" ")}\n${stderr}`);
    return stdout.trimEnd();
  }

  /** The commit of the nth event of a type, and of a task if one is named. */
  at(type, task, nth = 1) {
    return this.log.filter((each) => each.event === type && (!task || each.task === `TASK-${task}`))[nth - 1].commit;
  }

  /** The text of one of the run's files. */
  text(commit, name) {
    return `${this.plumb(["cat-file", "blob", `${commit}:${this.folder}/${name}`])}\n`;
  }

  json(commit, name) {
    return JSON.parse(this.text(commit, name));
  }

  /**
   * A copy of a commit. `files` are texts by path, null to delete or [mode, text]; `records` are functions from
   * a record's value to its new one, or texts, by name. `landed` is such a function for the record of the landed run.
   */
  copy(commit, { files = {}, records = {}, landed, message = (text) => text, parents, key } = {}) {
    const all = { ...files };
    if (landed)
      all[this.recordPath] = JSON.stringify(landed(JSON.parse(this.plumb(["show", `${commit}:${this.recordPath}`]))));
    for (const [name, change] of Object.entries(records)) {
      all[`${this.folder}/${name}`] =
        typeof change === "function" ? JSON.stringify(change(this.json(commit, name))) : change;
    }
    const [original, ...lines] = this.plumb(["rev-list", "-1", "--no-commit-header", "--format=%P%n%B", commit]).split(
      "\n",
    );
    this.plumb(["read-tree", commit]);
    const entries = Object.entries(all).map(([path, content]) => {
      if (content === null) return `0 ${"0".repeat(40)}\t${path}\n`;
      const [mode, text] = Array.isArray(content) ? content : ["100644", content];
      return `${mode} ${mode === "160000" ? text : this.plumb(["hash-object", "-w", "--stdin"], text)}\t${path}\n`;
    });
    this.plumb(["update-index", "--index-info"], entries.join(""));
    return this.commit(this.plumb(["write-tree"]), parents ?? original.split(" "), message(lines.join("\n")), key);
  }

  commit(tree, parents, message, key) {
    const signing = key ? ["-c", "gpg.format=ssh", "commit-tree", `-S${key.file}`] : ["commit-tree"];
    return this.plumb([...signing, tree, ...parents.flatMap((parent) => ["-p", parent])], `${message}\n`);
  }

  /** An honest event, recorded where it does not belong. */
  move(commit, parent, more) {
    return this.copy(commit, { parents: [parent], ...more });
  }

  /** The completed run's files on top of a commit, so that only history shows anything amiss. */
  conceal(commit) {
    return this.commit(
      `${this.tip}^{tree}`,
      [commit],
      `chore(team): complete\n\nTeam-Event: complete\nTeam-Run: ${this.repo.id}`,
    );
  }

  /** A landing merge that takes the tip's tree. */
  landing(tip) {
    return this.commit(`${tip}^{tree}`, ["main", tip], `chore(team): land\n\nTeam-Run: ${this.repo.id}`);
  }

  /** Squashes the run's own branch onto main, folder and all, as a server does with a pull request. */
  squashBranch() {
    this.repo.git("merge", "-q", "--squash", this.tip);
    this.repo.git("commit", "-q", "--no-verify", "-m", `feat: squash\n\nTeam-Run: ${this.repo.id}`);
    return this.repo.git("rev-parse", "HEAD");
  }

  setBranch(commit) {
    this.plumb(["update-ref", `refs/heads/${this.repo.branch}`, commit]);
  }
}
