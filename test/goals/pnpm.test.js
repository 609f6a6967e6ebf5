import assert from "node:assert/strict";
import { test } from "node:test";
import * as project from "./projects/pnpm.js";
import { landGoal, planOf } from "./support/goal.js";
import { checkoutOf, HOSTS, sh } from "./support/user.js";

const GOAL = "Give each heading an id, made with the url-slug package";
const TEXT = "packages/text/index.js";
const SITE = "packages/site/index.js";
const ANCHORS = {
  [TEXT]: `${project.files[TEXT]}exports.slug = require("url-slug");\n`,
  [SITE]: project.files[SITE].replace("<h1>", `<h1 id="\${text.slug(words)}">`),
};

for (const host of HOSTS) {
  test(`${host}, a pnpm workspace: a new dependency lands with the lock file, which no scope named`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const { changed } = await landGoal(checkout, GOAL, {
      planner: () => planOf("Anchor the headings", { id: "TASK-anchors", goal: GOAL, write: ["packages"] }),
      async "TASK-anchors"(agent) {
        assert.match(await agent.runs("pnpm test"), /pass 1/);
        // Only a workspace link that leads to this worktree shows the fault.
        await agent.writes({ [TEXT]: "exports.title = (words) => words;\n" });
        assert.match(await agent.answers({ summary: "Anchor the headings" }), /<h1>first post<\/h1>/);
        await agent.writes(ANCHORS);
        // It asks for no install: the handoff must see to that.
        await agent.runs("cd packages/text && npm pkg set dependencies.url-slug=^1.0.0");
        return { summary: "Anchor the headings" };
      },
      "TASK-review"({ prompt }) {
        assert.match(prompt, /\+exports\.slug/);
        assert.match(prompt, /pnpm-lock\.yaml/);
        assert.doesNotMatch(prompt, /integrity: sha512/);
        return { summary: "It does what was asked", verdict: "pass" };
      },
    });
    assert.deepEqual(changed, [SITE, TEXT, "packages/text/package.json", "pnpm-lock.yaml"]);
    await sh(checkout.repo, "pnpm install --frozen-lockfile");
    assert.equal(
      await sh(checkout.repo, `node -p 'require("./${SITE}").heading("first post")'`),
      '<h1 id="first-post">First Post</h1>',
    );
  });
}
