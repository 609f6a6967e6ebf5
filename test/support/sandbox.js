// Real repositories and real processes, cut off from this machine's settings and agent hosts.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const PACKAGE = join(import.meta.dirname, "..", "..");
export const TEAM = join(PACKAGE, "bin", "team.cjs");

// Only these are on a sandbox's PATH, so no test can find a host that is installed here.
const TOOLS =
  `git sh bash env cat chmod cp cut date dirname basename echo false find grep head kill ln ls mkdir mktemp mv
  npm npx printf ps readlink rm sed seq setsid sleep sort ssh-keygen tail tee test touch tr true uname wc xargs`.split(
    /\s+/,
  );

/** Where this machine has the first of these programs. */
export function onPath(...names) {
  return process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

export const sha256 = (text) => hash("sha256", text);

/** A process that a later hook stops may still write here. Throwing would skip that hook and leave the test hanging. */
function discard(folder, onFailure = () => {}) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    onFailure();
  }
}

/** A folder with its own HOME, PATH and git settings. `t` is the test that owns it. */
export function sandbox(t) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "team-test-")));
  t.after(() => discard(base, () => process.once("exit", () => discard(base))));
  const bin = join(base, "bin");
  mkdirSync(bin);
  for (const tool of TOOLS) {
    const found = onPath(tool);
    if (found) symlinkSync(found, join(bin, tool));
  }
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(TEAM, join(bin, "team"));
  const home = new Folder(join(base, "home"), {
    PATH: bin,
    HOME: join(base, "home"),
    GIT_CONFIG_NOSYSTEM: "1",
    LANG: "C.UTF-8",
  });
  home.write({ ".gitconfig": "[user]\nname = Test User\nemail = user@example.com\n[init]\ndefaultBranch = main\n" });
  return new Folder(base, home.env);
}

/** A repository with one commit of `files`, and no team project yet. */
export function repository(t, files = { "README.md": "# Demo\n" }, { name = "app", initArguments = [] } = {}) {
  const repo = sandbox(t).at(name);
  mkdirSync(repo.root);
  repo.git("init", "-q", ...initArguments);
  repo.commit(files, "first");
  return repo;
}

/** A repository after `team init`, with `config` laid over its project file. */
export function project(t, { files, config, ...options } = {}) {
  const repo = repository(t, files, options);
  repo.team("init");
  if (config) repo.configure(config);
  return repo;
}

/** A project with a run of these tasks. Its id is `repo.id`. */
export function started(t, tasks, { plan, ...options } = {}) {
  const repo = project(t, options);
  repo.start(tasks, plan);
  return repo;
}

/** A run whose gate, TASK-ship, waits on the delivered TASK-api. */
export function atGate(t) {
  const repo = started(t, [work("api"), gate("ship", ["api"], { reworkTo: "TASK-api" })]);
  repo.deliver("TASK-api", { "api/a.js": "one\n" });
  return repo;
}

export const work = (name, more) => ({
  id: `TASK-${name}`,
  role: "implementer",
  goal: `Build ${name}`,
  write: [`${name}/**`],
  ...more,
});
export const review = (name, reviews, more) => ({
  id: `TASK-${name}`,
  kind: "review",
  role: "reviewer",
  goal: `Review for ${name}`,
  reviews: reviews.map((id) => `TASK-${id}`),
  ...more,
});
export const gate = (name, needs, more) => ({
  id: `TASK-${name}`,
  kind: "gate",
  goal: `Go on with ${name}?`,
  needs: needs.map((id) => `TASK-${id}`),
  ...more,
});

export async function until(condition, what = String(condition)) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await sleep(20)) {
    assert.ok(Date.now() < deadline, `timed out waiting for ${what}`);
  }
}

class Folder {
  constructor(root, env) {
    this.root = root;
    this.env = env;
  }

  /** Another folder in the same sandbox, such as a worktree or a clone. */
  at(path, env = {}) {
    return new Folder(path.startsWith("/") ? path : join(this.root, path), { ...this.env, ...env });
  }

  path(...segments) {
    return join(this.root, ...segments);
  }

  /** null deletes. */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      if (content === null) rmSync(this.path(path), { recursive: true });
      else writeFileSync(this.path(path), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
    }
    return this;
  }

  read(path) {
    return readFileSync(this.path(path), "utf8");
  }

  has(path) {
    return existsSync(this.path(path));
  }

  /** Runs a program to its end, whatever its exit code. */
  exec(program, args, options = {}) {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      timeout: 300_000,
      ...options,
    });
    if (error) throw error;
    return { status, stdout, stderr };
  }

  /** A shell command line, as a user would paste it. It must succeed. */
  sh(line) {
    return this.#succeed("sh", ["-c", line]);
  }

  git(...args) {
    return this.#succeed("git", args);
  }

  #succeed(program, args) {
    const { status, stdout, stderr } = this.exec(program, args);
    assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  commit(files, message = "change") {
    this.write(files);
    this.git("add", "-A", "--", ...Object.keys(files));
    this.git("commit", "-q", "-m", message, "--", ...Object.keys(files));
    return this.git("rev-parse", "HEAD");
  }

  /** The JSON of a command that must succeed. */
  team(...args) {
    return this.exits(0, ...args);
  }

  /** The JSON of a command that must end with this exit code. */
  exits(code, ...args) {
    const { status, stdout, stderr } = this.exec("team", [...args, "--json"]);
    assert.equal(status, code, `team ${args.join(" ")}\n${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** The error of a command that must be refused with this code. `codes` lists those of its problems. */
  refused(code, ...args) {
    const { error } = this.exits(1, ...args);
    assert.equal(error.code, code, JSON.stringify(error, null, 2));
    return { ...error, codes: (error.problems ?? []).map((each) => each.code) };
  }

  /** Runs the command at the end of an error's next step. */
  paste({ action }) {
    return this.sh(action.slice(action.search(/: (team|git|cat|ps) /) + 2));
  }

  /** Starts `team` in a process group of its own. `ended` resolves to its exit code and output. */
  spawn(...args) {
    const child = spawn("team", args, {
      cwd: this.root,
      env: this.env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (output[stream] += chunk));
    const ended = new Promise((resolve) =>
      child.on("close", (status, signal) => resolve({ status, signal, ...output })),
    );
    return { pid: child.pid, output, ended };
  }

  configure(config) {
    const path = ".team-orchestrator/project.json";
    this.commit({ [path]: JSON.stringify({ ...JSON.parse(this.read(path)), ...config }, null, 2) }, "configure");
  }

  /** Writes a plan beside the repository and returns its path. */
  plan(tasks, more = {}) {
    this.write({ "../plan.json": JSON.stringify({ goal: "Test the thing", ...more, tasks }, null, 2) });
    return this.path("../plan.json");
  }

  start(tasks, more) {
    this.id = this.team("start", this.plan(tasks, more)).run;
    this.branch = `team/run/${this.id}`;
    return this.id;
  }

  /** Claims a task. Returns its worktree, with the claim as `claim`. */
  claim(task, ...flags) {
    const claim = this.team("claim", task, ...flags);
    return Object.assign(this.at(claim.worktree), { claim });
  }

  /** Claims a task, writes files and finishes. */
  deliver(task, files = {}, ...flags) {
    return this.claim(task)
      .write(files)
      .team("finish", ...flags);
  }

  approve(task, ...flags) {
    return this.team("approve", task, "--quote", "Ship it", "--ref", "test", ...flags);
  }

  /** Each task's state, by its id without TASK-. */
  states(...flags) {
    return Object.fromEntries(
      this.team("status", ...flags).tasks.map(({ id, state }) => [id.replace("TASK-", ""), state]),
    );
  }

  /** The run's events as "type task". */
  events(...flags) {
    return this.team("log", ...flags).events.map(({ event, task }) => (task ? `${event} ${task}` : event));
  }
}
