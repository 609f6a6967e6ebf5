// A person who uses git without a thought for the runs in progress, and pastes every hint that team prints.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { recordPath } from "./landing.js";
import { gate, project, work } from "./sandbox.js";

const MOST_HINTS = 6;
/** A hint that ends in one of these changes nothing, so it is a way on only for a refusal that is final. */
const ONLY_LOOKS = /^(cat|ps|team (status|next|log|diff|doctor$)|git (log|show|status|diff|worktree list))/;

/** Things that people do. One that git refuses is simply not done. */
export const MOVES = {
  "switch to a branch from before init": (user) => user.git("switch -q old"),
  "switch back": (user) => user.git("switch -q main"),
  "start a branch": (user) => user.git(`switch -qc team/topic-${user.step}`),
  "detach HEAD": (user) => user.git("switch -q --detach HEAD~"),
  "look at a run's branch": (user) => user.git(`switch -q team/run/${user.pick(user.runs)}`),
  commit: (user) => user.git(`commit -q --allow-empty -m ${user.step}`),
  amend: (user) => user.git(`commit -q --amend --allow-empty -m amended-${user.step}`),
  reset: (user) => user.isOnOwnBranch && user.git("reset -q --hard HEAD~"),
  revert: (user) => user.isOnOwnBranch && (user.git("revert --no-edit -m 1 HEAD") || user.git("revert --abort")),
  "rename main": (user) => user.git(`branch -m main trunk-${user.step}`),
  "delete main": (user) => user.git("switch -q old") && user.git("branch -D main"),
  "delete a run's branch": (user) => user.loseRun(),
  "edit and stash": (user) => user.repo.write({ "README.md": `${user.step}` }) && user.git("stash -qu"),
  "pop the stash": (user) => user.git("stash pop -q"),
  "make the checkout sparse": (user) => user.git("sparse-checkout set --cone src"),
  "clean up": (user) => user.git("clean -qxfd") && user.git("gc -q --prune=now") && user.git("worktree prune"),
  "move the repository": (user) => user.move(["app"]),
  "move it with its worktrees": (user) => user.move(["app", "app.team"]),
};

/** What the person wants of each run, in order. Each returns once it is done. */
export const ERRANDS = [
  function handOffByHand(user, run) {
    const token = user.tokens.get(run);
    user.insist(["finish", "TASK-hand", "--token", token, "--run", run]);
  },
  function runAgents(user, run) {
    assert.equal(user.insist(["run", "--run", run]).state, "waiting", user.story);
  },
  function approve(user, run) {
    const words = ["--quote", "Ship it", "--ref", "chat"];
    assert.equal(user.insist(["approve", "TASK-ship", ...words, "--run", run]).state, "complete", user.story);
  },
  function land(user, run) {
    const style = user.pick(["--merge", "--squash"]);
    const { commit } = user.insist(["land", style, "--run", run]);
    if (!commit) return;
    const folder = user.folders.get(run);
    const changed = user.repo.git("diff", "--name-only", `${commit}^`, commit).split("\n");
    assert.deepEqual(changed, [recordPath(run), `${folder}/agent`, `${folder}/hand`], user.story);
    user.insist(["verify", commit]);
  },
];

export class CarelessUser {
  step = 0;
  /** The runs whose branches the person has not deleted. */
  runs = [];
  tokens = new Map();
  /** The folder that each run writes. */
  folders = new Map();
  /** Where the person has put each run's first worktree. Only they can know that after two moves. */
  worktrees = new Map();
  #seed;
  #story;

  /** A project with three runs, each with an open attempt that holds work. */
  constructor(t, seed) {
    this.#seed = seed;
    this.#story = [`seed ${seed}`];
    this.repo = project(t, { files: { "README.md": "# Demo\n", "src/code": "1\n" } });
    this.repo.git("branch", "old", "HEAD~");
    for (const name of ["one", "two", "three"]) {
      const agent = work("agent", { write: [name], needs: ["TASK-hand"], run: `cp ${name}/hand ${name}/agent` });
      const run = this.repo.start([work("hand", { write: [name] }), agent, gate("ship", ["agent"])]);
      const worktree = this.repo.claim("TASK-hand", "--run", run).write({ [`${name}/hand`]: "by hand\n" });
      this.tokens.set(run, worktree.claim.token);
      this.worktrees.set(run, worktree.root);
      this.folders.set(run, name);
      this.runs.push(run);
    }
  }

  /** All that has been done so far, for the message of a failure. */
  get story() {
    return this.#story.join("\n");
  }

  get isOnOwnBranch() {
    return !this.repo.git("branch", "--show-current").startsWith("team/run/");
  }

  pick(choices) {
    this.#seed = (Math.imul(this.#seed, 1103515245) + 12345) >>> 0;
    return choices[(this.#seed >>> 16) % choices.length];
  }

  git(line) {
    // Whoever rewrites a run's own commits has not been careless with their own branches.
    if (line.startsWith("commit") && !this.isOnOwnBranch) return false;
    return this.repo.exec("git", line.split(" ")).status === 0;
  }

  loseRun() {
    const run = this.pick(this.runs);
    if (this.runs.length > 2 && this.git(`branch -D team/run/${run}`)) this.runs.splice(this.runs.indexOf(run), 1);
  }

  move(names) {
    const [from, to] = [this.repo.at(".."), this.repo.at(`../moved-${this.step}`)];
    mkdirSync(to.root);
    for (const name of names) if (existsSync(from.path(name))) renameSync(from.path(name), to.path(name));
    this.repo = to.at("app");
    for (const [run, folder] of this.worktrees)
      if (names.includes("app.team"))
        this.worktrees.set(run, folder.replace(from.path("app.team"), to.path("app.team")));
  }

  /** Runs a command of team's, and pastes each hint until it succeeds. Fails if a refusal comes back. */
  insist(args) {
    const seen = new Set();
    for (;;) {
      const { stdout, stderr } = this.repo.exec("team", [...args, "--json"]);
      const { error, ...answer } = JSON.parse(stdout || assert.fail(`${this.story}\n${stderr}`));
      this.#story.push(`$ team ${args.join(" ")}${error ? `\n${error.code}: ${error.summary}\n${error.detail}` : ""}`);
      if (!error) return answer;
      const hint = /: ((?:team|git|cat|ps|rm) .*)$/
        .exec(error.action)?.[1]
        .replace("NEW_FOLDER", this.worktrees.get(args.at(-1)));
      assert.ok(hint && !ONLY_LOOKS.test(hint), `${this.story}\nNo way on: ${error.action}`);
      assert.ok(!seen.has(error.summary) && seen.size < MOST_HINTS, `${this.story}\nA circle: ${error.action}`);
      seen.add(error.summary);
      const pasted = this.repo.exec("sh", ["-c", hint]);
      this.#story.push(`$ ${hint}\n${pasted.stdout}${pasted.stderr}[exit ${pasted.status}]`);
    }
  }

  /** Does the errands of all runs in a random order, with careless moves before each. */
  play({ moves = MOVES, errands = ERRANDS } = {}) {
    const left = new Map(this.runs.map((run) => [run, [...errands]]));
    for (;;) {
      for (let count = 0; count < 2; count++) {
        const name = this.pick(Object.keys(moves));
        this.#story.push(`${++this.step}. ${name}`);
        moves[name](this);
      }
      const unfinished = this.runs.filter((run) => left.get(run).length > 0);
      if (unfinished.length === 0) return;
      const run = this.pick(unfinished);
      left.get(run).shift()(this, run);
    }
  }
}
