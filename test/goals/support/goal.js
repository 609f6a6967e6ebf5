// The two commands that a person types, and what must be true after them.
import assert from "node:assert/strict";
import { exec } from "../../hosts/support/hosts.js";
import { play } from "./agent.js";
import { sh } from "./user.js";

/** A drafted plan of these tasks, and the review that ends it. They name no check: the project's own must apply. */
export function planOf(goal, ...tasks) {
  const review = { id: "TASK-review", kind: "review", role: "reviewer", goal: "Review the change" };
  return {
    plan: {
      goal,
      tasks: [
        ...tasks.map((task) => ({ role: "implementer", ...task })),
        { ...review, reviews: tasks.map(({ id }) => id) },
      ],
    },
  };
}

/** A reviewer who passes the work, once the prompt has shown these things. */
export const passesOnSeeing =
  (...patterns) =>
  ({ prompt }) => {
    for (const pattern of patterns) assert.match(prompt, pattern);
    return { summary: "It does what was asked", verdict: "pass" };
  };

/**
 * Runs `team run GOAL` with a script for the planner and for each task, by its id.
 * Every script must get to its end, and the checkout's own files must stay as they were.
 */
export async function runGoal({ repo, model }, goal, scripts, ...flags) {
  const before = repo.git("rev-parse", "HEAD");
  const parts = Object.entries(scripts).map(([name, script]) =>
    play(model, name === "planner" ? "# Draft a plan" : `\n# ${name}`, script),
  );
  const { status, stdout, stderr } = await exec(repo, "team", ["run", goal, ...flags]);
  const output = stderr + stdout;
  for (const { error } of parts) if (error) throw new Error(`${error.stack}\n\nteam printed:\n${output}`);
  for (const { cue, finished } of parts) assert.ok(finished, `${cue.trim()} did not get to its end.\n${output}`);
  assert.deepEqual(changedSince(repo, before), []);
  return { status, output };
}

/** Runs a goal and lands it. Returns what `team run` printed, and the project's files that the landing changed. */
export async function landGoal(checkout, goal, scripts, ...flags) {
  const { repo } = checkout;
  const before = repo.git("rev-parse", "HEAD");
  const { status, output } = await runGoal(checkout, goal, scripts, ...flags);
  assert.equal(status, 0, output);
  await sh(repo, "team land");
  await sh(repo, "team verify");
  return { output, changed: changedSince(repo, before) };
}

function changedSince(repo, commit) {
  assert.equal(repo.git("status", "--porcelain"), "");
  return repo.git("diff", "--name-only", commit, "--", ".", ":!.team-orchestrator").split("\n").filter(Boolean);
}
