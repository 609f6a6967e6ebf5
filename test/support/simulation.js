// Drives random plans through the pure protocol, and judges every step against a model of its own.

import assert from "node:assert/strict";
import fc from "fast-check";
import { tsImport } from "tsx/esm/api";
import { sha256 } from "./sandbox.js";

export const protocol = await tsImport("../../lib/protocol/index.ts", import.meta.url);
const { criteriaOf } = await tsImport("../../lib/protocol/criteria.ts", import.meta.url);

const FILES = ["a/1", "a/2", "b/1", "c/1"];
const SCOPES = [["a/**"], ["a/1"], ["b/**"], ["c"], ["a/2", "b/1"], ["**"], []];
export const BASE_FILES = { "a/1": "base", "b/1": "base" };
const ROLES = ["implementer", "reviewer"].map((name) => ({
  ref: name,
  id: `ROLE-${name}`,
  name,
  class: name,
  prompt: "",
}));
const HEADER = {
  format: 1,
  id: "RUN-000000000000",
  project: "PROJ-000000000000",
  createdAt: "",
  base: { commit: "0".repeat(40) },
  artifacts: "docs",
  roles: ROLES,
};

const versionOf = (content) =>
  content === undefined ? { mode: null, sha256: null } : { mode: "100644", sha256: sha256(content) };
const inScope = (task, path) =>
  (task.outputs ?? []).includes(path) ||
  (task.write ?? []).some((glob) => `${path}/`.startsWith(glob.endsWith("**") ? glob.slice(0, -2) : `${glob}/`));

/** Every choice comes from one generator, so a seed names a whole history. */
export const seeds = fc.integer({ min: 1, max: 2 ** 31 - 1 }).map((seed) => ({ seed }));

function dice(seed) {
  let count = 0;
  const below = (limit) => Number.parseInt(sha256(`${seed}/${count++}`).slice(0, 8), 16) % limit;
  const chance = (percent) => below(100) < percent;
  return {
    below,
    chance,
    pick: (items) => items[below(items.length)],
    some: (items, percent) => items.filter(() => chance(percent)),
  };
}

function randomPlan({ below, chance, pick, some }) {
  const tasks = [];
  const count = 2 + below(7);
  for (let index = 0; index < count; index++) {
    const ids = tasks.map(({ id }) => id);
    const works = tasks.filter(({ kind }) => kind === "work").map(({ id }) => id);
    const isLast = index === count - 1;
    const task = {
      id: `TASK-${index}`,
      goal: "g",
      kind: works.length === 0 ? "work" : pick(["work", "work", "review", "review", "gate"]),
      needs: isLast ? ids : some(ids, 30),
    };
    if (task.kind === "work")
      Object.assign(task, {
        role: "implementer",
        write: pick(SCOPES),
        inputs: some(["a/1"], 15),
        outputs: some(["c/1"], 15),
      });
    if (task.kind === "review")
      Object.assign(task, {
        role: "reviewer",
        reviews: [...new Set([pick(works), ...some(works, 25)])],
        outputs: some([`docs/${index}.md`], 30),
      });
    if (task.kind !== "work" && chance(50)) task.reworkTo = pick(works);
    if (!isLast && works.length > 0 && chance(20))
      task.when = chance(60) ? { task: pick(works), fact: "go", equals: true } : { changed: [pick(FILES)] };
    tasks.push(task);
  }
  return { goal: "Simulate", maxRework: below(3), tasks };
}

function validPlan(random) {
  for (;;) {
    const plan = randomPlan(random);
    if (random.chance(15)) {
      plan.mode = "strict";
      for (const task of plan.tasks) task.write &&= FILES.filter((path) => inScope(task, path));
    }
    if (protocol.planProblems(plan, ROLES).length === 0) return plan;
  }
}

export class Simulation {
  /** The accepted steps that a person or an agent took, for replaying in a real repository. */
  script = [];
  /** How often each kind of thing happened, to show that the histories are not trivial. */
  seen = new Set();
  tree = { ...BASE_FILES };
  #trees = [this.tree];
  #attempts = [];
  #live = new Map();
  #touched = new Map();
  #judged = new Map();
  #shown = [];
  #kept = new Set();
  #credit = new Map();
  /** For each path that a person has edited, the last event in which they did. */
  #edited = new Map();
  #asked = [];

  /** With `prompt`, automatic steps follow at once, as they do when nothing crashes. */
  constructor(seed, { prompt = false } = {}) {
    this.random = dice(seed);
    this.prompt = prompt;
    this.plan = validPlan(this.random);
    // A history that is replayed in a real repository has the rules of a new run, and only a person's plan.
    this.rules = prompt || this.random.chance(70) ? 2 : 1;
    if (!prompt && this.random.chance(50)) this.plan.drafted = true;
    this.tasks = new Map(this.plan.tasks.map((task) => [task.id, { ...task }]));
    this.run = protocol.compileRun({ ...HEADER, rules: this.rules }, this.plan);
    this.state = protocol.decideStart(this.run, { type: "start" }).state;
  }

  #ancestors(id) {
    const { needs, reviews = [], when } = this.tasks.get(id);
    const direct = [...needs, ...reviews, ...(when?.task ? [when.task] : [])];
    return [...new Set([...direct, ...direct.flatMap((need) => this.#ancestors(need))])];
  }

  #descendants(id) {
    return [...this.tasks.keys()].filter((other) => this.#ancestors(other).includes(id));
  }

  stateOf(id) {
    return protocol.readinessIn(this.run, this.state)(this.run.tasks.get(id)).state;
  }

  get phase() {
    return protocol.phaseOf(this.run, this.state);
  }

  #pins(paths = [], tree = this.tree) {
    return paths.map((path) => ({ path, ...versionOf(tree[path]) }));
  }

  /** False if the protocol refuses. */
  #record(event, edits = {}) {
    let decision;
    const stored = protocol.serializeState(this.state);
    try {
      decision = protocol.decide(this.run, this.state, { time: "", by: "", nonce: "", ...event });
    } catch (error) {
      if (!(error instanceof protocol.TeamError)) throw error;
      assert.equal(protocol.serializeState(this.state), stored, "a refusal changed the state");
      return false;
    }
    this.state = protocol.indexState(JSON.parse(protocol.serializeState(decision.state)));
    this.run = decision.run;
    this.#learnFollowUps();
    this.tree = { ...this.tree, ...edits };
    for (const [path, { at, sha256: hash }] of decision.restores) {
      assert.ok(at >= (this.#edited.get(path) ?? 0), `rework threw away a person's edit of ${path}`);
      this.tree[path] = hash ? this.#trees[at][path] : undefined;
      assert.equal(versionOf(this.tree[path]).sha256, hash);
      this.seen.add("withdrawal");
    }
    this.#trees.push(this.tree);
    this.seen.add(event.type === "pause" ? event.question.reason : event.type);
    if (event.type === "handoff" || event.type === "release") this.#live.delete(event.task);
    for (const { task } of decision.cancelled) {
      this.#live.delete(task);
      this.seen.add("cancelled attempt");
    }
    for (const target of decision.reworked) this.#checkWithdrawn(target);
    return true;
  }

  #learnFollowUps() {
    for (const { id, follows, write } of this.run.added.filter((task) => task.follows && !this.tasks.has(task.id))) {
      this.tasks.set(id, { id, kind: "work", needs: [], follows, write });
      this.seen.add("follow-up");
      for (const { id: judge, rounds = 0 } of this.state.tasks.values())
        this.#credit.set(judge, (this.#credit.get(judge) ?? 0) + rounds);
    }
  }

  // Promise 4.
  #checkWithdrawn(target) {
    this.seen.add("rework");
    assert.notEqual(this.stateOf(target), "done");
    for (const id of this.#descendants(target)) {
      assert.ok(
        ["pending", "skipped"].includes(this.stateOf(id)),
        `${id} is ${this.stateOf(id)} after the rework of ${target}`,
      );
      assert.ok(!this.#live.has(id), `${id} is still in flight`);
      const left = FILES.filter((path) => this.tree[path]?.startsWith(`${id}@`) && !this.#kept.has(path));
      assert.deepEqual(left, [], `the work of ${id} is still in the tip`);
    }
  }

  #did(step) {
    this.script.push(step);
    while (this.prompt && this.automatic());
    return true;
  }

  claim(id) {
    const task = this.tasks.get(id);
    const attempt = {
      id,
      tokenHash: sha256(`token ${this.#attempts.length}`),
      handoff: `HANDOFF-${this.#attempts.length}`,
      tree: this.tree,
    };
    if (
      !this.#record({
        type: "claim",
        task: id,
        handoff: attempt.handoff,
        tokenHash: attempt.tokenHash,
        inputs: this.#pins(task.inputs),
      })
    )
      return false;
    // Promise 1.
    assert.ok(!this.#live.has(id), `${id} has two claimants`);
    for (const other of this.#live.keys()) {
      assert.notEqual(this.plan.mode, "strict");
      assert.ok(
        !FILES.some((path) => inScope(task, path) && inScope(this.tasks.get(other), path)),
        `${id} and ${other} overlap`,
      );
    }
    if (this.state.tasks.get(id).done) this.seen.add("second look");
    this.#live.set(id, attempt);
    this.#attempts.push(attempt);
    return this.#did({ step: "claim", task: id });
  }

  finish(attempt, result, paths) {
    const { id } = attempt;
    const task = this.tasks.get(id);
    const content = (path) =>
      (task.outputs ?? []).includes(path) || this.random.chance(85) ? `${id}@${this.state.sequence}` : undefined;
    const wanted = result.verdict === "blocked" ? [] : [...new Set([...paths, ...(task.outputs ?? [])])];
    const edits = Object.fromEntries(
      wanted
        .map((path) => [path, content(path)])
        .filter(([path, text]) => text !== attempt.tree[path] && text !== this.tree[path]),
    );
    const changes = Object.keys(edits).map((path) => ({
      path,
      before: versionOf(this.tree[path]),
      after: versionOf(edits[path]),
    }));
    const outputs = this.#pins(task.outputs, { ...this.tree, ...edits });
    const before = this.tree;
    const wasLive = this.#live.get(id) === attempt;
    if (
      !this.#record(
        { type: "handoff", task: id, tokenHash: attempt.tokenHash, result, changes, outputs, checks: [] },
        edits,
      )
    )
      return false;
    assert.ok(wasLive, `a dead token finished ${id}`);
    for (const { path } of changes) {
      // Promise 2.
      assert.ok(inScope(task, path), `${id} wrote ${path}`);
      assert.equal(before[path], attempt.tree[path], `${id} overwrote a change to ${path} that it never saw`);
    }
    if (result.verdict !== "blocked") this.#touched.set(id, [...(this.#touched.get(id) ?? []), ...Object.keys(edits)]);
    if (result.verdict === "pass") this.#judged.set(id, { tree: attempt.tree, at: this.state.sequence });
    const { rounds = 0 } = this.state.tasks.get(id);
    assert.ok(rounds <= this.plan.maxRework + (this.#credit.get(id) ?? 0), `${id} went past its rework limit`);
    return this.#did({ step: "finish", task: id, result, edits });
  }

  release(attempt) {
    const wasLive = this.#live.get(attempt.id) === attempt;
    if (!this.#record({ type: "release", task: attempt.id, handoff: attempt.handoff, reason: "r" })) return false;
    assert.ok(wasLive, `a dead attempt released ${attempt.id}`);
    return this.#did({ step: "release", task: attempt.id });
  }

  /** A person's grant or, with `requested`, an agent's. */
  allow(id, path, requested) {
    if (!this.#record({ type: "allow", task: id, paths: [path], requested })) return false;
    const others = [...this.tasks.values()].filter((other) => other.id !== id && inScope(other, path));
    for (const other of others) {
      assert.ok(!this.#live.has(id) || !this.#live.has(other.id), `${id} and ${other.id} overlap`);
      assert.ok(!requested || this.state.tasks.get(other.id)?.done, `${id} took a path of ${other.id}`);
    }
    assert.ok(!requested || (this.plan.drafted && this.plan.mode !== "strict"), `${id} widened a fixed scope`);
    if (requested) this.seen.add("request");
    const task = this.tasks.get(id);
    task.write = [...task.write, path];
    return true;
  }

  /** The person looks at a gate now, and may answer much later. */
  look(id) {
    const view = { id, pins: protocol.digestOf(this.state.tasks.get(id)?.open?.pins ?? []), tree: this.tree };
    if (this.stateOf(id) === "waiting") this.#shown.push(view);
    return view;
  }

  answer(type, { id, pins, tree }) {
    if (!this.#record({ type, task: id, pins, quote: `q${this.state.sequence}`, ref: "r" })) return false;
    if (type === "approve") {
      for (const path of this.#upstreamFiles(this.#ancestors(id)))
        assert.equal(this.tree[path], tree[path], `${id} approved an unseen ${path}`);
      if (this.#judged.has(id)) this.seen.add("second approval");
      this.#judged.set(id, { tree: this.tree, at: this.state.sequence });
    }
    return this.#did({ step: type, task: id, pins, quote: `q${this.state.sequence}` });
  }

  #upstreamFiles(ids) {
    const followUps = [...this.tasks.values()].filter(({ follows }) => ids.includes(follows)).map(({ id }) => id);
    return [...ids, ...followUps].flatMap((id) => this.#touched.get(id) ?? []);
  }

  tell(task) {
    const before = { tree: this.tree, ids: [...this.tasks.keys()], phase: this.phase };
    const results = () => before.ids.map((id) => this.state.tasks.get(id)?.done?.attempt);
    const standing = results();
    if (!this.#record({ type: "tell", quote: "more", ref: "r", task })) return false;
    assert.deepEqual([this.tree, results()], [before.tree, standing], "words withdrew work");
    const added = [...this.tasks.values()].filter(({ id }) => !before.ids.includes(id));
    const named = this.tasks.get(task);
    for (const followUp of named?.kind === "work" ? added : [])
      assert.ok(!FILES.some((path) => inScope(followUp, path) && !inScope(named, path)), "a follow-up grew its scope");
    if (before.phase === "complete") {
      assert.equal(added.length, 1, "words to a complete run were dropped");
      this.seen.add("reopened");
    }
    return true;
  }

  /** A person's own edit, as `team finish` hands it in. */
  edit(path) {
    const text = `person@${this.state.sequence}`;
    const changes = [{ path, before: versionOf(this.tree[path]), after: versionOf(text) }];
    const event = { type: "change", quote: "mine", ref: "r", changes, handoff: `HANDOFF-p${this.state.sequence}` };
    if (this.#record(event, { [path]: text })) this.#edited.set(path, this.state.sequence);
  }

  ask(attempt) {
    const question = { kind: "fact", text: "Which?", until: "" };
    if (!this.#record({ type: "ask", task: attempt.id, handoff: attempt.handoff, question })) return;
    assert.equal(this.#live.get(attempt.id), attempt, `a dead attempt asked for ${attempt.id}`);
    this.#asked.push({ attempt, id: this.state.sequence });
  }

  reply(asked) {
    if (!this.#record({ type: "tell", quote: "This", ref: "r", answers: asked.id })) return;
    assert.ok(!asked.isAnswered, "a question was answered twice");
    assert.equal(this.#live.get(asked.attempt.id), asked.attempt, "the question of a dead attempt was answered");
    asked.isAnswered = true;
    this.seen.add("live answer");
  }

  /** What a person or an agent can do besides following the plan. Under rules 1 it is all refused. */
  steer() {
    const { pick, chance, below } = this.random;
    const { sequence } = this.state;
    const roll = below(10);
    if (roll < 4) this.tell(chance(50) ? pick([...this.tasks.keys()]) : undefined);
    else if (roll < 6) this.edit(pick([...FILES, "new/1"]));
    else if (roll < 8 && this.#attempts.length > 0) this.ask(pick(this.#attempts.slice(-3)));
    else if (this.#asked.length > 0) this.reply(pick(this.#asked.slice(-2)));
    if (this.rules === 1) assert.equal(this.state.sequence, sequence);
  }

  pause() {
    return this.#record({ type: "pause", question: { reason: "person" } }) && this.#did({ step: "pause" });
  }

  /** Answers as `team status` tells a person to, or names a task to send back. */
  resume(to) {
    const { reason, task, fact, paths = [] } = this.state.question ?? {};
    const words = !this.prompt && this.random.chance(20) ? "Mind this" : undefined;
    const answer = {
      to,
      answer: words,
      facts: reason === "missing-fact" ? { [fact]: this.random.chance(50) } : undefined,
    };
    if (reason === "contested") for (const path of paths) this.#kept.add(path);
    if (task && ["rework-limit", "no-target"].includes(reason))
      this.#credit.set(task, (this.#credit.get(task) ?? 0) + 1);
    return this.#record({ type: "resume", ...answer }) && this.#did({ step: "resume", ...answer });
  }

  sync(path) {
    const text = `base@${this.state.sequence}`;
    const changes = this.state.files.has(path)
      ? [{ path, before: versionOf(this.tree[path]), after: versionOf(text) }]
      : [];
    return this.#record({ type: "sync", base: HEADER.base.commit, changes, conflicts: [] }, { [path]: text });
  }

  automatic() {
    const step = protocol.automaticStep(this.run, this.state);
    if (!step) return false;
    const gate = step.task && { task: step.task.id, handoff: "HANDOFF-gate", inputs: [] };
    assert.ok(this.#record({ ...step, ...gate, checks: [] }), `the automatic step ${step.type} was refused`);
    if (step.type === "complete") this.#checkComplete();
    return true;
  }

  // Promise 3.
  #checkComplete() {
    assert.equal(this.#live.size, 0);
    assert.equal(this.stateOf(this.plan.tasks.at(-1).id), "done");
    for (const { id, kind, reviews, outputs = [] } of this.tasks.values()) {
      if (this.stateOf(id) === "skipped") {
        this.seen.add("skip");
        continue;
      }
      assert.equal(this.stateOf(id), "done");
      for (const path of outputs) assert.ok(this.tree[path], `${path} is missing`);
      if (kind === "work") continue;
      const { tree, at } = this.#judged.get(id);
      const released = kind === "gate" ? this.#descendants(id) : [];
      for (const path of this.#upstreamFiles(reviews ?? this.#ancestors(id)).filter(
        (each) => this.tree[each] !== tree[each],
      )) {
        const writer = released.find((other) => this.#touched.get(other)?.includes(path));
        assert.ok(writer, `complete, but ${path} changed after ${id} judged it at ${at}`);
      }
    }
    this.#checkLateWork();
  }

  /** Follow-ups and a person's edits are approved at a final gate, and reviewed if the plan is sure to review at all. */
  #checkLateWork() {
    const tasks = [...this.tasks.values()];
    const sawFinal = (id, path) => this.#judged.get(id)?.tree[path] === this.tree[path];
    const last = this.plan.tasks.at(-1);
    const followed = tasks.flatMap(({ id, follows }) => (follows && this.#touched.get(id)) || []);
    for (const path of last.kind === "gate" ? [...followed, ...this.#edited.keys()] : [])
      assert.ok(sawFinal(last.id, path), `complete, but nobody approved ${path}`);
    const reviews = tasks.filter(({ kind }) => kind === "review");
    const isSure = reviews.some((review) => !review.when && review.reviews.some((id) => !this.tasks.get(id).when));
    for (const path of isSure ? this.#edited.keys() : []) {
      assert.ok(
        reviews.some(({ id }) => sawFinal(id, path)),
        `complete, but nobody reviewed ${path}`,
      );
      this.seen.add("reviewed edit");
    }
  }

  #result(id, verdict) {
    const { pick, chance } = this.random;
    const { kind, reviews } = this.tasks.get(id);
    const issues =
      verdict === "rework" ? [{ message: "m", ...(reviews && chance(50) && { task: pick(reviews) }) }] : undefined;
    const asked = criteriaOf(this.run, this.state, this.run.tasks.get(id));
    const criteria = asked.length > 0 ? asked.map((each) => ({ id: each.id, met: true, evidence: "e" })) : undefined;
    const facts = kind === "work" && chance(80) ? { go: chance(60) } : undefined;
    return JSON.parse(
      JSON.stringify({
        summary: "s",
        verdict: kind === "review" || verdict === "blocked" ? verdict : undefined,
        issues,
        criteria,
        facts,
      }),
    );
  }

  /** Anything that anyone might try, allowed or not. */
  stumble() {
    const { pick, chance, some, below } = this.random;
    const id = pick([...this.tasks.keys()]);
    const attempt = chance(85) ? pick([...this.#live.values()]) : pick(this.#attempts);
    const roll = below(100);
    if (!this.prompt && chance(10)) this.steer();
    else if (roll < 4 && this.rules > 1 && !this.prompt)
      this.allow(attempt?.id ?? id, pick(FILES), pick(["Needed", undefined]));
    else if (roll < 30) this.claim(chance(70) ? (pick(protocol.readyTasks(this.run, this.state))?.id ?? id) : id);
    else if (roll < 62 && attempt) {
      const paths = some(FILES, 60).filter((path) => chance(8) || inScope(this.tasks.get(attempt.id), path));
      this.finish(
        attempt,
        this.#result(attempt.id, pick(["pass", "pass", "pass", "pass", "rework", "rework", "rework", "blocked"])),
        paths,
      );
    } else if (roll < 65 && attempt) this.release(attempt);
    else if (roll < 77) this.automatic();
    else if (roll < 83) for (const each of this.tasks.keys()) this.look(each);
    else if (roll < 90 && this.#shown.length > 0)
      this.answer(chance(70) ? "approve" : "reject", pick(this.#shown.slice(-3)));
    else if (roll < 91) this.pause();
    else if (roll < 98) this.resume(chance(25) ? id : undefined);
    else if (!this.prompt) this.sync(pick(FILES));
  }

  /** Willing agents work until nothing is left that needs no person. Reviews always give `verdict`. */
  workAlone(verdict) {
    for (let steps = 0; ; steps++) {
      assert.ok(steps < 3000, "the agents never came to an end");
      const [ready] = protocol.readyTasks(this.run, this.state);
      const [attempt] = this.phase === "active" ? this.#live.values() : [];
      if (this.automatic()) continue;
      if (attempt) {
        const task = this.tasks.get(attempt.id);
        // Outputs of other tasks are left alone, or deleting them would send those back for ever.
        const paths = this.random.some(FILES, 60).filter((path) => inScope(task, path) && path !== "c/1");
        assert.ok(this.finish(attempt, this.#result(attempt.id, verdict), paths) || this.release(attempt));
      } else if (ready) assert.ok(this.claim(ready.id), `${ready.id} is ready and cannot be claimed`);
      else return;
    }
  }

  /** Every stop is a question that can be answered, and the answers lead to completion. */
  drain() {
    this.workAlone("rework");
    for (let answers = 0; this.phase !== "complete"; answers++) {
      assert.ok(answers < 200, "the questions never came to an end");
      assert.notEqual(this.phase, "active", "the run is stuck without a question");
      const gate = [...this.tasks.keys()].find((id) => this.stateOf(id) === "waiting");
      assert.ok(
        this.phase === "paused" ? this.resume() : this.answer("approve", this.look(gate)),
        "the question cannot be answered",
      );
      this.workAlone("pass");
    }
  }
}
