import assert from "node:assert/strict";
import { test } from "node:test";
import * as project from "./projects/python.js";
import { landGoal, planOf } from "./support/goal.js";
import { checkoutOf, HOSTS, sh } from "./support/user.js";

const GOAL = "Add median(), for lists of any length";
const SOURCE = "src/tally/__init__.py";
const median = (body) => ({ [SOURCE]: `${project.files[SOURCE]}\n\ndef median(values):\n    ${body}\n` });
const medianTest = (values, expected) => ({
  "tests/test_median.py": `from tally import median\n\n\ndef test_median():\n    assert median(${values}) == ${expected}\n`,
});

for (const host of HOSTS) {
  test(`${host}, Python with an editable install: the attempt's code is tested, and lands after rework`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const { repo } = checkout;
    const whereFrom = "python -c 'import tally; print(tally.__file__)'";
    assert.equal(await sh(repo, whereFrom), repo.path(SOURCE));

    const { changed } = await landGoal(checkout, GOAL, {
      planner: () =>
        planOf("Add median", {
          id: "TASK-median",
          goal: GOAL,
          write: ["src", "tests"],
          acceptance: ["Lists of any length have a median"],
        }),
      async "TASK-median"(agent) {
        assert.ok(!(await agent.runs(whereFrom)).includes(repo.path(SOURCE)));
        // The old tests alone would pass, were they to import the checkout's package.
        await agent.writes(median("return sorted(values"));
        assert.match(await agent.answers({ summary: "Add median" }), /SyntaxError/);
        await agent.writes({ ...median("return sorted(values)[len(values) // 2]"), ...medianTest("[5, 1, 2]", 2) });
        assert.match(await agent.runs("pytest -q"), /2 passed/);

        assert.match(await agent.answers({ summary: "Add median" }), /two values in the middle/);
        assert.match(await agent.runs(`cat ${SOURCE}`), /def median/);
        await agent.writes({
          ...median("return mean(sorted(values)[(len(values) - 1) // 2 : len(values) // 2 + 1])"),
          ...medianTest("[5, 1, 2, 4]", 3),
        });
        assert.match(await agent.runs("python -m pytest -q"), /2 passed/);
        return { summary: "Take the mean of the middle pair" };
      },
      async "TASK-review"(agent) {
        assert.match(agent.prompt, /Lists of any length have a median/);
        const finding = { path: SOURCE, message: "An even list has two values in the middle" };
        const again = await agent.answers({ summary: "Wrong for even lists", verdict: "rework", issues: [finding] });
        assert.match(again, /\+ +return mean\(sorted/);
        return { summary: "Mended", verdict: "pass" };
      },
    });
    assert.deepEqual(changed, [SOURCE, "tests/test_median.py"]);
    assert.equal(await sh(repo, whereFrom), repo.path(SOURCE));
    assert.equal(await sh(repo, "python -c 'import tally; print(tally.median([1, 2]))'"), "1.5");
  });
}
