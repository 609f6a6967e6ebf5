// A run in memory, for tests of the rules alone: no repository, no process and no build.
import assert from "node:assert/strict";
import { CONFIGURATION } from "../../lib/protocol/configuration.ts";
import * as protocol from "../../lib/protocol/index.ts";
import { RULES_VERSION } from "../../lib/protocol/rules.ts";
import { sha256 } from "./sandbox.js";

const ROLES = ["implementer", "reviewer", "planner"].map((name) => ({
  ref: name,
  id: `ROLE-${name}`,
  name,
  class: name,
  prompt: "",
}));

export const header = (more = {}) => ({
  format: 1,
  rules: RULES_VERSION,
  id: "RUN-000000000000",
  project: "PROJ-000000000000",
  createdAt: "",
  base: { commit: "0".repeat(40) },
  artifacts: "docs",
  roles: ROLES,
  ...(more.rules !== 1 && { configuration: CONFIGURATION }),
  ...more,
});

const versionOf = (text) => (text == null ? { mode: null, sha256: null } : { mode: "100644", sha256: sha256(text) });
const idOf = (name) => `TASK-${name}`;

/** The codes of a refusal: its own, then those of its problems. Empty if the act was accepted. */
export function refusalOf(act) {
  try {
    act();
    return [];
  } catch (error) {
    if (!(error instanceof protocol.TeamError)) throw error;
    return [error.code, ...error.problems.map(({ code }) => code)];
  }
}

/** Tasks are named without TASK-. Each method records one event, and throws if the rules refuse it. */
export class PaperRun {
  files = {};

  constructor(tasks, { plan, ...frozen } = {}) {
    this.run = protocol.compileRun(header(frozen), { goal: "Test", ...plan, tasks });
    assert.deepEqual(protocol.planProblems(this.run.plan, this.run.header.roles), []);
    this.state = protocol.decideStart(this.run, { type: "start" }).state;
  }

  record(event, proposed) {
    this.decision = protocol.decide(this.run, this.state, { time: "", by: "", nonce: "", ...event }, proposed);
    this.run = this.decision.run;
    this.state = protocol.indexState(JSON.parse(this.stored(this.decision.state)));
    return this;
  }

  stored(state = this.state) {
    return protocol.serializeState(state);
  }

  task(name) {
    return this.state.tasks.get(idOf(name));
  }

  states() {
    const readiness = protocol.readinessIn(this.run, this.state);
    return Object.fromEntries(this.run.order.map((task) => [task.id.slice(5), readiness(task).state]));
  }

  claim(name) {
    const handoff = `HANDOFF-${this.state.sequence}`;
    return this.record({ type: "claim", task: idOf(name), handoff, tokenHash: sha256(name), inputs: [] });
  }

  changes(files) {
    return Object.entries(files).map(([path, text]) => ({
      path,
      before: versionOf(this.files[path]),
      after: versionOf(text),
    }));
  }

  finish(name, files = {}, result = {}, more = {}) {
    const after = { ...this.files, ...files };
    const { outputs } = this.run.tasks.get(idOf(name));
    this.record({
      ...{ type: "handoff", task: idOf(name), tokenHash: sha256(name), changes: this.changes(files), checks: [] },
      outputs: outputs.map((path) => ({ path, ...versionOf(after[path]) })),
      result: { summary: "Done", ...result },
      ...more,
    });
    this.files = after;
    return this;
  }

  deliver(name, ...rest) {
    return this.claim(name).finish(name, ...rest);
  }

  allow(name, paths, more) {
    return this.record({ type: "allow", task: idOf(name), paths, ...more });
  }

  replan(tasks, { plan, ...words } = {}) {
    return this.record(
      { type: "replan", ...words },
      { header: this.run.header, plan: { ...this.run.plan, ...plan, tasks } },
    );
  }

  sync(files, conflicts = []) {
    this.record({ type: "sync", base: "1".repeat(40), changes: this.changes(files), conflicts });
    Object.assign(this.files, files);
    return this;
  }

  /** Records the pauses, gates and completion that follow by themselves. */
  settle() {
    for (
      let step = protocol.automaticStep(this.run, this.state);
      step;
      step = protocol.automaticStep(this.run, this.state)
    )
      this.record({
        ...step,
        ...(step.task && { task: step.task.id, handoff: "HANDOFF-gate", inputs: [] }),
        checks: [],
      });
    return this;
  }

  answer(type, name, more) {
    const pins = protocol.digestOf(this.task(name)?.open?.pins ?? []);
    return this.record({ type, task: idOf(name), pins, quote: "So be it", ref: "test", ...more });
  }
}
