// The values in copied files, such as .env, reach no commit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { started, work } from "../support/sandbox.js";

const SECRETS = ["hunter2", "s3cr3t-pw", "4eC39HqLyjWDarjtT1zdp7dc", "DB_PASS=swordfish", "pa$$ word", "tok_json_77"];
const ORDINARY = "true localhost 3000 development postgres swordfish created_at https://example.com/api demo-pass-1";
const ENV = `DEBUG=true\r
HOST=localhost\r
PORT=3000
NODE_ENV=development
SORT_KEY=created_at
AUTH_URL=https://example.com/api
POSTGRES_PASSWORD=postgres
DEMO_PASSWORD=demo-pass-1
export ADMIN_PASSWORD=hunter2\r
DATABASE_URL=postgres://app:s3cr3t-pw@localhost/app
STRIPE=sk_4eC39HqLyjWDarjtT1zdp7dc # live
DB_PASS=swordfish
MAIL_PASSWORD='pa$$ word'
`;

function withSecrets(t) {
  const files = {
    ".gitignore": ".env\nlocal.json\n",
    ".worktreeinclude": ".env\nlocal.json\n",
    ".env.example": "DEMO_PASSWORD=demo-pass-1\n",
  };
  return started(t, [work("a")], { files }).write({ ".env": ENV, "local.json": '{"a":1,"apiToken":"tok_json_77"}' });
}

function assertNoneCommitted(repo) {
  const history = repo.git("log", "--all", "-p");
  for (const secret of SECRETS) assert.ok(!history.includes(secret), secret);
}

test("a secret in a file, a summary or a question is refused, and ordinary values are not", (t) => {
  const repo = withSecrets(t);
  const agent = repo
    .claim("TASK-a")
    .write(Object.fromEntries(SECRETS.map((value, index) => [`a/${index}`, `(${value})`])));
  const { codes, detail } = agent.refused("HANDOFF_REFUSED", "finish", "--summary", "Log in with hunter2");
  assert.deepEqual(codes, [...SECRETS.map(() => "SECRET_IN_FILE"), "SECRET_IN_RESULT"]);
  assert.match(detail, /a\/1 holds the value of DATABASE_URL from \.env/);
  for (const secret of SECRETS) assert.ok(!detail.includes(secret), secret);
  const asked = agent.refused("HANDOFF_REFUSED", "finish", "--verdict", "blocked", "--question", "Is s3cr3t-pw right?");
  assert.deepEqual(asked.codes, ["SECRET_IN_RESULT"]);

  const { stderr } = agent.exec("sh", ["-c", "git add a; git add -f .env; git commit -m 'feat: all'"]);
  assert.match(stderr, /git restore --staged -- \.env/, "COPIED_FILE_STAGED");
  assert.match(stderr, /a\/0 holds the value of ADMIN_PASSWORD/);

  agent.write({ a: null }).write({ "a/plain": ORDINARY }).team("finish", "--summary", ORDINARY);
  assertNoneCommitted(repo);
});

test("saved work and a release's reason have their secrets cut out, and the worktree stays whole", (t) => {
  const repo = withSecrets(t);
  const agent = repo.claim("TASK-a").write({ "a/login.js": "login('密码', 'hunter2');\n" });
  const { saved } = repo.team("release", "TASK-a", "--reason", "It printed s3cr3t-pw");
  assert.equal(repo.git("show", `${saved}:a/login.js`), "login('密码', '[a secret from .env]');");
  assertNoneCommitted(repo);
  repo.team("clean");
  assert.match(agent.read("a/login.js"), /hunter2/);

  repo.team("claim", "TASK-a", "--no-worktree");
  assert.equal(repo.team("release", "TASK-a", "--reason", "It printed s3cr3t-pw").released, true);
  assertNoneCommitted(repo);
});
