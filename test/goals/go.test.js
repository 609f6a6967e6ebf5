import assert from "node:assert/strict";
import { test } from "node:test";
import * as project from "./projects/go.js";
import { landGoal, passesOnSeeing, planOf } from "./support/goal.js";
import { checkoutOf, HOSTS, sh } from "./support/user.js";

const GOAL = "Let Hello take the greeting as its first argument";
const MAIN = "cmd/greeter/main.go";
const edited = (path, from, to) => ({ [path]: project.files[path].replace(from, to) });
const LIBRARY = {
  ...edited("greet/greet.go", /\(name(.*\n.*)"Hello, "/, '(greeting, name$1greeting + ", "'),
  ...edited("greet/greet_test.go", '("Ada")', '("Hello", "Ada")'),
};

for (const host of HOSTS) {
  test(`${host}, Go: a scope that is one file short grows, and the reviewer is told`, async (t) => {
    const checkout = await checkoutOf(t, project, host);
    const { changed } = await landGoal(checkout, GOAL, {
      planner: () => planOf("Choose the greeting", { id: "TASK-greeting", goal: GOAL, write: ["greet"] }),
      async "TASK-greeting"(agent) {
        await agent.writes(LIBRARY);
        assert.match(await agent.runs("gofmt -w greet && go test ./greet"), /ok\s+example\.com\/greeter\/greet/);
        assert.match(await agent.answers({ summary: "Take the greeting" }), /main\.go.*not enough arguments/);
        await agent.uses("request_paths", { paths: [MAIN], reason: "The command calls Hello" });
        await agent.writes(edited(MAIN, '("world")', '("Welcome", "world")'));
        assert.match(await agent.runs("go vet ./... && go run ./cmd/greeter"), /Welcome, world/);
        return { summary: "Take the greeting" };
      },
      "TASK-review": passesOnSeeing(/The command calls Hello/, /\+.*"Welcome"/),
    });
    assert.deepEqual(changed, [MAIN, ...Object.keys(LIBRARY)]);
    assert.equal(await sh(checkout.repo, "go run ./cmd/greeter"), "Welcome, world");
  });
}
