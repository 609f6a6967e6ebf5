import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { protocol, Simulation, seeds } from "../support/simulation.js";

const { matches, mayOverlap, shapeOf } = protocol;

const seed = Number(process.env.SEED ?? 20270102);
const numRuns = Number(process.env.RUNS ?? 600);

test("random plans, verdicts, edits and interleavings keep promises 1 to 4, and always complete or ask", () => {
  const seen = new Set();
  const property = fc.property(seeds, fc.nat(120), (history, steps) => {
    const simulation = new Simulation(history.seed);
    for (let step = 0; step < steps; step++) simulation.stumble();
    simulation.drain();
    // A complete run can be asked for more, and must then come to an end again.
    simulation.steer();
    simulation.drain();
    assert.equal(simulation.phase, "complete");
    for (const kind of simulation.seen) seen.add(kind);
  });
  fc.assert(property, { seed, numRuns });
  const expected = [
    "rework",
    "withdrawal",
    "cancelled attempt",
    "second look",
    "second approval",
    "skip",
    "sync",
    "reject",
    "allow",
    "request",
    "follow-up",
    "reopened",
    "reviewed edit",
    "live answer",
  ];
  const questions = ["blocked", "missing-fact", "no-target", "rework-limit", "contested", "output-missing"];
  assert.deepEqual(
    [...expected, ...questions].filter((kind) => !seen.has(kind)),
    [],
    "the histories never came to these",
  );
});

test("two scopes that share a path always take turns", () => {
  const path = fc.array(fc.constantFrom("a", "ab", "b.js", "A", "[id]", "(x)"), { minLength: 1, maxLength: 3 });
  const forms = [
    (name) => name,
    () => "*",
    () => "**",
    (name) => `${name[0]}*`,
    (name) => `*${name.at(-1)}`,
    (name) => `{${name},z}`,
    (name) => `{z/y,${name}}`,
  ];
  const recipe = fc.array(fc.constantFrom(...forms), { minLength: 3, maxLength: 3 });
  const property = fc.property(path, recipe, recipe, (names, ...recipes) => {
    const [one, other] = recipes.map((each) => names.map((name, depth) => each[depth](name)).join("/"));
    assert.ok(matches(one, names.join("/")), `${one} does not match ${names.join("/")}`);
    assert.ok(mayOverlap(shapeOf(one), shapeOf(other)), `${one} and ${other}`);
  });
  fc.assert(property, { seed, numRuns: numRuns * 5 });
  for (const [one, other] of [
    ["lib/**", "test/**"],
    ["**/*.py", "**/*.dart"],
    ["lib/a.js", "lib/b.js"],
    ["*.md", "lib/**"],
  ]) {
    assert.equal(mayOverlap(shapeOf(one), shapeOf(other)), false, `${one} and ${other}`);
  }
});
