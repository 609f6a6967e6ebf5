// A planner reads copied files such as .env too, and its words are committed with the plan.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, work } from "../support/sandbox.js";

const SECRET = "s3cr3t-pw";

function withSecret(t, config) {
  const repo = project(t, { files: { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" }, config });
  return repo.write({ ".env": `DATABASE_URL=postgres://app:${SECRET}@localhost/app\n` });
}

test("a drafted plan that holds a secret is refused, and a planner's question has it cut out", (t) => {
  const command = 'sed "s|URL|$(cut -d= -f2 .env)|" "$HOME/answer" > "$TEAM_RESULT"';
  const repo = withSecret(t, { host: "mine", hosts: { mine: { command } } });
  const answer = (value) => repo.write({ "../home/answer": JSON.stringify(value) });

  answer({ plan: { goal: "Migrate", tasks: [work("a", { goal: "Migrate the database at URL" })] } });
  assert.deepEqual(repo.refused("DRAFT_INVALID", "plan", "migrate").codes, ["SECRET_IN_RESULT"]);
  answer({ questions: ["Is URL the right database?"] });
  assert.deepEqual(repo.exits(3, "plan", "migrate").questions, [
    "Is postgres://app:[a secret from .env]@localhost/app the right database?",
  ]);
});

test("the reason for which a scope grew is recorded without a secret", (t) => {
  const repo = withSecret(t);
  repo.start([work("a")], { drafted: true });
  const agent = repo.claim("TASK-a").write({ "elsewhere.js": "1\n" });
  assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish", "--summary", `Uses ${SECRET}`).codes, [
    "SECRET_IN_RESULT",
  ]);
  const history = repo.git("log", "-p", repo.branch);
  assert.match(history, /Uses \[a secret from \.env\]/);
  assert.ok(!history.includes(SECRET));
});
