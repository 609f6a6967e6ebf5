import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import * as project from "./projects/npm.js";
import { landGoal, passesOnSeeing, planOf } from "./support/goal.js";
import { checkoutOf, HOSTS, sh } from "./support/user.js";

const route = (name, source, text, expected) => ({
  [`lib/routes/${name}.js`]: `module.exports = ${source};\n`,
  [`test/${name}.test.js`]: project.routeTest(name, text, expected),
});
const ROUTES = {
  upper: route("upper", "(text) => text.toUpperCase()", "Hi", "HI"),
  lower: route("lower", "(text) => text.toLowerCase()", "Hi", "hi"),
};

/** Whoever calls it first waits for the second, so it ends only if two agents are at work together. */
function meeting() {
  const door = new EventEmitter();
  return () => door.emit("arrived") || once(door, "arrived", { signal: AbortSignal.timeout(120_000) });
}

for (const host of HOSTS) {
  test(`${host}, npm without a lock file: a new dependency lands, after one that does not exist`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const goal = "Add a /slug route, using the url-slug package";
    const slug = route("slug", 'require("url-slug")', "Hello there", "hello-there");
    const { changed } = await landGoal(checkout, goal, {
      planner: () => planOf("Add /slug", { id: "TASK-slug", goal, write: ["package.json", "lib", "test"] }),
      async "TASK-slug"(agent) {
        assert.match(await agent.runs(`node -p 'require("title-words")("is installed")'`), /Is Installed/);
        await agent.writes(slug);
        assert.match(await agent.answers({ summary: "Add /slug" }), /Cannot find module 'url-slug'/);
        await agent.runs("npm pkg set dependencies.url-slugs=^1.0.0");
        assert.match(await agent.answers({ summary: "Add /slug" }), /404[\s\S]*url-slugs/);
        await agent.runs("sed -i s/url-slugs/url-slug/ package.json");
        await agent.uses("install_dependencies");
        assert.match(await agent.runs(`npm run lint && node -p 'require("./lib/routes/slug.js")("A b")'`), /^a-b$/m);
        return { summary: "Add /slug" };
      },
      "TASK-review": passesOnSeeing(/\+ +"url-slug"/, /npm test/),
    });
    assert.deepEqual(changed, ["lib/routes/slug.js", "package.json", "test/slug.test.js"]);
    assert.ok(!checkout.repo.has("node_modules/url-slug"));
    assert.match(await sh(checkout.repo, "npm install && npm test"), /pass 2/);
  });

  test(`${host}, npm without a lock file: two parallel tasks land, though their tests share a port`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const meet = meeting();
    const ports = [];
    const builder = (name) => async (agent) => {
      ports.push(Number(/port=(\d+)/.exec(await agent.runs('echo "port=$TEAM_PORT"'))?.[1]));
      await agent.writes(ROUTES[name]);
      // Codex's sandbox lets nothing listen, so there the model has `team` run the tests.
      const own = await agent.tries("npm test");
      assert.match(own.output, host === "claude" ? /pass 2/ : /EPERM|fail [12]/);
      await meet();
      assert.match(await agent.uses("run_checks"), /^Passed: npm test$/m);
      await meet();
      return { summary: `Add /${name}` };
    };
    const tasks = Object.entries(ROUTES).map(([name, files]) => ({
      id: `TASK-${name}`,
      goal: `Add /${name}`,
      write: Object.keys(files),
    }));
    const { changed } = await landGoal(checkout, "Add /upper and /lower routes", {
      planner: () => planOf("Add two routes", ...tasks),
      "TASK-upper": builder("upper"),
      "TASK-lower": builder("lower"),
      "TASK-review": passesOnSeeing(/\+.*toUpperCase/, /\+.*toLowerCase/),
    });
    assert.ok(Math.abs(ports[0] - ports[1]) >= 10, `each task has ten ports of its own: ${ports}`);
    assert.deepEqual(changed, tasks.flatMap(({ write }) => write).sort());
    assert.match(await sh(checkout.repo, "npm test"), /pass 3/);
  });
}
