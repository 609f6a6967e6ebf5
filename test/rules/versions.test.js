import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { CONFIGURATION, configurationProblems, isConfiguration } from "../../lib/protocol/configuration.ts";
import { header, PaperRun, refusalOf } from "../support/rules.js";
import { gate, work } from "../support/sandbox.js";

/** The expressions by which version 0.1.0 knew a configuration path. */
const RELEASED = [
  /(^|\/)\.(husky|githooks|lefthook|lefthook-local|claude|codex|gemini|opencode|agents|cursor)(\/|$)/,
  /(^|\/)(agents|agents\.override|claude|claude\.local|gemini)\.md$/,
  /(^|\/)(\.lintstagedrc[^/]*|lint-staged\.config\.[^/]+|\.mcp\.json|opencode\.jsonc?|\.gitattributes)$/,
  /^(\.config\/)?\.?lefthook(-local)?\.[^/]+$/,
  /^(\.pre-commit-config\.yaml|\.worktreeinclude|\.gitmodules)$/,
  /^(agents\/(roles|specialists)|\.github\/workflows)(\/|$)/,
];

test("a run of rules 1 guards exactly the paths that the release guarded", () => {
  const names = [...CONFIGURATION.flatMap((pattern) => pattern.split("/")), "src", "**"].filter(Boolean);
  const name = fc
    .tuple(fc.constantFrom(...names), fc.constantFrom("", "", "", "x", ".yml"))
    .map(([stem, end]) => stem.replace(/\??\*$/, "") + end);
  const old = header({ rules: 1 });
  const agrees = (path) => isConfiguration(old, path) === RELEASED.some((form) => form.test(path));
  for (const pattern of CONFIGURATION) assert.ok(agrees(pattern.replace(/^\//, "").replace(/\??\*$/, "yml")), pattern);
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 3 }), (parts) => agrees(parts.join("/"))),
    { seed: 1, numRuns: 3000 },
  );
});

test("a run is held to the list that it froze, whatever a later release guards", () => {
  const write = (frozen) =>
    refusalOf(() => new PaperRun([work("a", { write: ["**"] })], frozen).deliver("a", { ".newhost/rules": "x" }));
  assert.deepEqual(write({ rules: 1 }), []);
  assert.deepEqual(write({}), []);
  assert.deepEqual(write({ configuration: [...CONFIGURATION, ".newhost/"] }), [
    "HANDOFF_REFUSED",
    "CONFIGURATION_PATH",
  ]);
});

for (const [what, frozen] of [
  ["an empty list", { configuration: [] }],
  ["no list under rules 2", { configuration: undefined }],
  ["a list under rules 1", { rules: 1, configuration: [] }],
]) {
  test(`a header with ${what} is refused`, () => {
    assert.deepEqual(
      configurationProblems(header(frozen)).map(({ code }) => code),
      ["CONFIGURATION_UNGUARDED"],
    );
  });
}

const blocked = { verdict: "blocked", questions: ["Which?"] };
const escalating = { workflow: { rules: { escalation: { to: "planner" } }, steps: {}, receivers: {} } };

/** Each place where rules 1 wrote a sentence into the state, and that sentence. */
const SENTENCES = [
  [
    "Resolve the conflicts between this run and its base, keeping the intent of both",
    (frozen) =>
      new PaperRun([work("a"), gate("g", ["a"])], frozen).deliver("a", { "a/f": "1" }).sync({ "a/f": "2" }, ["a/f"]),
  ],
  [
    "Question: Which?\\nAnswer: This",
    (frozen) =>
      new PaperRun([work("a")], frozen).deliver("a", {}, blocked).settle().record({ type: "resume", answer: "This" }),
  ],
  [
    "Do this task again.",
    (frozen) =>
      new PaperRun([work("a"), work("b", { needs: ["TASK-a"] })], frozen)
        .deliver("a", { "a/f": "1" })
        .record({ type: "pause", question: { reason: "person" } })
        .record({ type: "resume", to: "TASK-a" }),
  ],
  [
    "Decide what TASK-a escalated in attempt 1",
    (frozen) => new PaperRun([work("a")], { ...frozen, ...escalating }).deliver("a", {}, blocked),
  ],
];

for (const [sentence, play] of SENTENCES) {
  test(`rules 1 store "${sentence}", and later rules no sentence`, () => {
    assert.ok(play({ rules: 1 }).stored().includes(sentence));
    const later = play({});
    const texts = later.stored().match(/"[^"]* [^"]*"(?=[,\]}\n])/g) ?? [];
    // A resolver's check is a command.
    assert.deepEqual(
      texts.filter((text) => /\p{Lu}\p{Ll}+ \p{Ll}/u.test(text)),
      [],
    );
    for (const { goal } of later.run.added) assert.match(goal, /\w+ \w+/);
  });
}

for (const [key, event] of [
  ["requested", { type: "allow", task: "TASK-a", paths: ["x"], requested: "Needed" }],
  ["lapsed", { type: "release", task: "TASK-a", handoff: "HANDOFF-0", reason: "Late", lapsed: true }],
]) {
  test(`rules 1 refuse an event with the later key ${key}`, () => {
    const record = (frozen) =>
      refusalOf(() => new PaperRun([work("a")], { plan: { drafted: true }, ...frozen }).claim("a").record(event));
    assert.deepEqual(record({ rules: 1 }), ["INVALID_VALUE", "UNKNOWN_KEY"]);
    assert.deepEqual(record({}), []);
  });
}
