// The words of a planner and of a person are committed too, and must hold no secret from a copied file.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, work } from "../support/sandbox.js";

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
  repo.refused("SECRET_IN_WORDS", "plan", "migrate", "--answer", `No, use ${SECRET}`);
  repo.refused("SECRET_IN_WORDS", "plan", `migrate with ${SECRET}`);
  repo.refused("SECRET_IN_WORDS", "start", repo.plan([work("a")], { instruction: `Use ${SECRET}` }));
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

test("a person's words and edits that hold a secret are refused, and can be given again without it", (t) => {
  const repo = withSecret(t);
  repo.start([work("a"), gate("ship", ["a"])]);
  const words = `Log in with ${SECRET}`;
  const refuses = (...command) => {
    const error = repo.refused("SECRET_IN_WORDS", ...command, words);
    assert.match(error.summary, /DATABASE_URL from \.env/);
    assert.ok(!JSON.stringify(error).includes(SECRET));
  };
  refuses("tell");
  refuses("cancel", "--reason");
  repo.team("pause");
  refuses("resume", "--answer");
  repo.team("resume", "--answer", "Log in with DATABASE_URL");
  repo.deliver("TASK-a", { "a/f": "1" });
  refuses("reject", "TASK-ship", "--ref", "chat", "--quote");

  const folder = repo.at(repo.team("try").worktree).write({ "a/f": SECRET });
  const refusal = folder.refused("SECRET_IN_EDITS", "finish");
  assert.deepEqual(refusal.codes, ["SECRET_IN_FILE"]);
  folder.write({ "a/f": "2" });
  refuses("finish", "--summary");
  assert.deepEqual(folder.team("finish").files, ["a/f"]);
  assert.ok(!repo.git("log", "--all", "-p").includes(SECRET));
});
