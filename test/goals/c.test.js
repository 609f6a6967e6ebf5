import assert from "node:assert/strict";
import { test } from "node:test";
import * as project from "./projects/c.js";
import { landGoal, passesOnSeeing, planOf, runGoal } from "./support/goal.js";
import { checkoutOf, HOSTS, sh } from "./support/user.js";

const GOAL = "Add clamp(), which moves a value into a range";
const BROKEN = { "src/range.c": project.files["src/range.c"].replace("value <= high", "value > high") };
const CLAMP = {
  "src/range.h": `${project.files["src/range.h"]}int clamp(int value, int low, int high);\n`,
  "src/range.c": `${project.files["src/range.c"]}
int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }
`,
  "tests/range_test.c": project.files["tests/range_test.c"].replace("  puts", "  assert(clamp(9, 1, 3) == 3);\n  puts"),
};

for (const host of HOSTS) {
  test(`${host}, C with Make: a plain change lands, after a broken one was refused`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const { changed } = await landGoal(checkout, GOAL, {
      planner: () => planOf("Add clamp", { id: "TASK-clamp", goal: GOAL, write: ["src", "tests"] }),
      async "TASK-clamp"(agent) {
        assert.match(await agent.runs("cat Makefile src/range.h && git log --oneline"), /int within/);
        await agent.writes(BROKEN);
        assert.match(await agent.answers({ summary: "Add clamp" }), /make test[\s\S]*within\(2, 1, 3\)/);
        await agent.writes(CLAMP);
        assert.match(await agent.runs("make test"), /all passed/);
        assert.match(await agent.runs("git diff --stat"), /3 files changed/);
        return { summary: "Add clamp" };
      },
      "TASK-review": passesOnSeeing(/\+int clamp/, /make test/),
    });
    assert.deepEqual(changed, Object.keys(CLAMP).sort());
    assert.match(await sh(checkout.repo, "make test"), /range\.c[\s\S]*all passed/);
  });
}

test("--quick runs the project's checks too, and work that stays broken cannot land", async (t) => {
  const checkout = await checkoutOf(t, project, "claude");
  const builder = async (agent) => {
    await agent.writes(BROKEN);
    assert.match(await agent.answers({ summary: "Add clamp" }), /within\(2, 1, 3\)/);
    return { summary: "I cannot make the tests pass", verdict: "blocked", questions: ["May within() change?"] };
  };
  const { status, output } = await runGoal(checkout, GOAL, { "TASK-build": builder }, "--quick");
  assert.equal(status, 3, output);
  checkout.repo.refused("RUN_UNFINISHED", "land");
  assert.equal(checkout.repo.read("src/range.c"), project.files["src/range.c"]);
});
