// Runs that are ready to land, made by shell agents.
import { review, work } from "./sandbox.js";

export const recordPath = (run) => `.team-orchestrator/landed/${run}.json`;

export const PASS = "team finish --verdict pass --summary Fine";

/** A task that runs `script` and may write src, and a review that passes it. */
export const reviewed = (script, more) => [
  work("code", { write: ["src"], run: `mkdir -p src; ${script}`, ...more }),
  review("look", ["code"], { run: PASS }),
];

/** Takes such a plan to completion. Its id is returned, and is `repo.id`. */
export function completeRun(repo, goal, script, more) {
  repo.id = repo.team("run", repo.plan(reviewed(script, more), { goal })).run;
  repo.branch = `team/run/${repo.id}`;
  return repo.id;
}

/** A clone with only the history of one branch, and none of the first one's notes or settings. */
export function freshClone(repo, name = "fresh", from = repo.root) {
  repo.git("clone", "-q", "--no-local", "--single-branch", from, `../${name}`);
  return repo.at(`../${name}`);
}

/** Makes the repository's bare `origin` its upstream, and returns a colleague's clone of that. */
export function withColleague(repo) {
  repo.git("push", "-qu", "origin", "main");
  const colleague = freshClone(repo, "colleague", repo.git("remote", "get-url", "origin"));
  colleague.git("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*");
  colleague.git("config", "user.name", "A Colleague");
  return colleague;
}

const KEEP_BOTH = `for file in $(git grep -lE '^<{7} ' -- src); do
  grep -vE '^(<{7}|={7}|>{7})' "$file" > "$HOME/kept-$$"; cat "$HOME/kept-$$" > "$file"
done`;

/** Project settings with a default host that resolves each conflict by keeping the lines of both sides. */
export const RESOLVING = { host: "keep-both", hosts: { "keep-both": { command: KEEP_BOTH } } };
