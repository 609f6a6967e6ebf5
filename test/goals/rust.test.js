import assert from "node:assert/strict";
import { test } from "node:test";
import { usageLimit } from "../hosts/support/model.js";
import * as project from "./projects/rust.js";
import { landGoal, passesOnSeeing, planOf } from "./support/goal.js";
import { checkoutOf, HOSTS, sh } from "./support/user.js";

const GOAL = "Number the chapters with the roman crate in third-party";
const LIMIT_SECONDS = 5;
const heading = (text) => ({ "src/lib.rs": project.files["src/lib.rs"].replace('"{number}. {title}"', text) });
const ROMAN = {
  ...heading('"{}. {title}", roman::numeral(number)'),
  "tests/roman.rs": '#[test]\nfn is_roman() {\n    assert_eq!(chapters::heading(3, "Storm"), "III. Storm");\n}\n',
};

for (const host of HOSTS) {
  test(`${host}, Rust: a dependency from a path lands, after waiting out a usage limit`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const { changed, output } = await landGoal(checkout, GOAL, {
      planner: () => planOf("Use numerals", { id: "TASK-roman", goal: GOAL, write: ["Cargo.toml", "src", "tests"] }),
      async "TASK-roman"(agent) {
        await agent.writes(heading('"{title} {number}"'));
        assert.match(await agent.answers({ summary: "Use numerals" }), /ends_with_the_title.*FAILED/);
        assert.match(await agent.runs("cargo add --path third-party/roman"), /Adding roman/);

        const reset = Date.now() + (LIMIT_SECONDS - 1) * 1000;
        await agent.does(usageLimit(LIMIT_SECONDS));
        assert.ok(Date.now() >= reset, "the model was asked again before the limit ended");
        assert.match(agent.request.text, /Adding roman/, "the session goes on");

        await agent.writes(ROMAN);
        assert.match(await agent.runs("cargo test"), /is_roman \.\.\. ok/);
        return { summary: "Use numerals" };
      },
      "TASK-review": passesOnSeeing(/\+.*roman::numeral/, /cargo test/),
    });
    assert.match(output, /limit.*until/i);
    assert.deepEqual(changed, ["Cargo.lock", "Cargo.toml", ...Object.keys(ROMAN)]);
    assert.match(await sh(checkout.repo, "cargo test --locked"), /is_roman \.\.\. ok/);
  });
}
