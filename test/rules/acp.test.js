import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { accessOf } from "../../lib/agents/hosts/access.ts";
import { mayRun } from "../../lib/agents/hosts/acp/command-line.ts";
import { LateAnswers } from "../../lib/agents/hosts/acp/late-answers.ts";
import { OTHER_ACP_AGENTS } from "../../lib/agents/hosts/acp/other-agents.ts";
import { splitOffResult } from "../../lib/agents/hosts/acp/updates.ts";
import { ABILITIES } from "../hosts/support/abilities.js";

const CHECK = 'for f in *.js; do lint "$f"; done';

function judged(t, role, write, { allowed, denied }) {
  const worktree = mkdtempSync(join(tmpdir(), "team-acp-"));
  t.after(() => rmSync(worktree, { recursive: true }));
  symlinkSync(tmpdir(), join(worktree, "out"));
  const access = accessOf(role, { write, commands: [CHECK, "just build"] }, {});
  assert.deepEqual(
    [...allowed, ...denied].filter((line) => mayRun(access, line, worktree)),
    allowed,
  );
}

test("an implementer's command line is allowed when each of its commands is listed and stays in the worktree", (t) => {
  judged(t, { class: "implementer" }, ["**"], {
    allowed: [
      ...[CHECK, "just build --release && npm test 2>&1 | tail -20", "NODE_ENV=test timeout 20 npm test; echo $?"],
      ...["cd app && ls .. > list.txt", "grep -rn '/api/users' . 2>/dev/null", "sh run.sh", "./run.sh"],
      ...[
        `node -e "console.log(require('./a').b(2) > 1)"`,
        "awk '{ print $1 }' a",
        'grep "end$" a',
        "ls\npwd",
        "ls | xargs wc -l",
      ],
      `node -e '${"1;".repeat(400)}'`,
    ],
    denied: [
      ...[
        "",
        "curl example.test",
        "npm test && git push",
        "ls\ngit stash",
        "npm publish",
        "ls | xargs git push",
        "lsof",
        "ls & git push",
      ],
      ...["echo $(git push)", "echo `git push`", 'echo "$(git push)"', "rm $TEAM_CHECKOUT/a", "cat <<E\nx\nE"],
      ...["rm ../a", "rm /etc/hosts", "rm ~/a", "rm out/a", "echo 1 > ../a", "cat < /etc/hosts", "rm -r /*", "rm -r /"],
      ...["cd .. && ls", "cd; ls", "cd - && ls", "sh -c 'git push'", "ls 'open", "ls \\", "(git push)"],
      ...["cp a --target-directory=/etc", "cd a || rm ../b", "rm {a,../b}", `rm ../${"a".repeat(90)}`],
    ],
  });
});

test("a reviewer may run tests and look, and a role with limits only what they name", (t) => {
  judged(t, { class: "reviewer" }, [], {
    allowed: ["npm test | tail -5", "cat a.js"],
    denied: ["rm a.js", "echo 1 > a.js", "sh run.sh", "NODE_OPTIONS=-r./a npm test"],
  });
  judged(t, { class: "implementer", tools: ["Write", "Bash(git log:*)", "Bash(make)"] }, ["**"], {
    allowed: ["git log", "git log -3 && make"],
    denied: ["git logs", "make all", "ls", CHECK, "PAGER=x git log", "git log > a"],
  });
});

test("a result is the JSON object that ends a message", () => {
  const result = { summary: "A } b", issues: [{ path: "a" }] };
  assert.deepEqual(splitOffResult(`Not {"a": 1} but\n~~~json\n${JSON.stringify(result)}\n~~~`), [
    'Not {"a": 1} but\n',
    result,
  ]);
  assert.deepEqual(splitOffResult("Looks {good}"), ["Looks {good}"]);
});

test("a tool's answer that comes too late becomes a message, and the next call waits for it", async () => {
  const { signal } = new AbortController();
  const messages = [];
  const late = new LateAnswers(signal, (message) => messages.push(message), 5);
  const wrapped = (name, call) => late.wrap({ name, call }, () => signal).call({}, signal);
  assert.equal(await wrapped("quick", async () => "at once"), "at once");
  let answer;
  assert.match(await wrapped("slow", () => new Promise((resolve) => (answer = resolve))), /End your turn/);
  assert.match(await wrapped("next", () => Promise.reject(new Error("broken"))), /End your turn/);
  assert.deepEqual([late.isAwaiting, messages], [true, []]);
  answer("port 81");
  await late.settled();
  assert.deepEqual([late.isAwaiting, messages.length], [false, 2]);
  assert.match(messages.join(), /slow[\s\S]*port 81[\s\S]*next/);
});

test("the manual's tables of hosts are what the conformance suite expects and what is pinned", () => {
  const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8");
  const manual = read("../../docs/hosts.md");
  const pinned = Object.entries(JSON.parse(read("../hosts/package.json")).devDependencies);
  for (const [host, { shell, scope, reports }] of Object.entries(ABILITIES)) {
    const [, version] = pinned.find(([name]) => name.includes(host));
    assert.match(
      manual,
      new RegExp(`\\| \`${host}\` \\| [\\w ]+ ${version} \\| ${shell} \\| ${scope} \\| ${reports} \\|`),
    );
  }
  for (const [host, { program }] of Object.entries(OTHER_ACP_AGENTS))
    assert.match(manual, new RegExp(`\\| \`${host}\` \\|[^|]+\\| \`${program}\\b`));
});
