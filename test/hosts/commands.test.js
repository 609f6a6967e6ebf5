// How many of the commands that a model reaches for every day are denied.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { onPath, project, work } from "../support/sandbox.js";
import { exec, withHosts } from "./support/hosts.js";
import { result, shell } from "./support/model.js";

const FILES = {
  "package.json": JSON.stringify({ scripts: { test: "node --test app/sum.test.js", lint: "node --check app/sum.js" } }),
  ".gitignore": "node_modules\n__pycache__\n",
  Makefile: "all:\n\t@echo built\n",
  "app/sum.js": "exports.sum = (a, b) => a + b;\n",
  "app/sum.test.js":
    'require("node:test")("sum", () => require("node:assert").equal(require("./sum").sum(1, 2), 3));\n',
  "app/port.js": 'const server = require("node:http").createServer().listen(0, "127.0.0.1", () => server.close());\n',
  "app/old.js": "// old\n",
  "app/gone.js": "// gone\n",
  "app/tool.py": "print(42)\n",
  "app/run.sh": "#!/bin/sh\necho ran\n",
  "app/bin.js": "#!/usr/bin/env node\nconsole.log('linted');\n",
};

const HERE_DOCUMENT = "cat > app/new.js <<'EOF'\nmodule.exports = { name: 'new' };\nEOF";
const LOOP = "for file in app/*.js; do node --check $file; done";
const SPAWN = `node -e "require('child_process').execSync('ls')"`;
const SUBSTITUTION = 'echo "node $(node --version)"';
const STASH = "git stash && git stash pop";
const GIT_WRITES = [
  "git restore app/old.js",
  "git mv app/old.js app/renamed.js",
  "git rm -q app/gone.js",
  "git add -A",
];

/** Each exits with 0 where it is not hindered, whatever became of those before it. */
const EVERYDAY = [
  "pwd",
  "ls -la app",
  "cat package.json",
  "head -n 1 app/sum.js && tail -n 1 app/sum.js",
  "grep -rn sum app | sort | head -5",
  "find . -name '*.js' -not -path './node_modules/*' | xargs wc -l",
  "sed -n 1,2p app/sum.js",
  "awk '{ print NF }' app/sum.js",
  "diff app/sum.js app/sum.js",
  "cd app && ls && cd ..",
  "git status --short",
  "git log --oneline -3",
  "git diff --stat",
  "git show HEAD:app/sum.js",
  "git grep -n sum",
  "git blame app/sum.js",
  "npm test",
  "npm run lint",
  "npm test 2>&1 | tail -20",
  "NODE_ENV=test npm test",
  "npx lint",
  "./node_modules/.bin/lint",
  "node --test app/sum.test.js",
  `node -e "console.log(require('./app/sum').sum(2, 3))"`,
  "timeout 20 node app/sum.js",
  "node app/port.js",
  SPAWN,
  "python3 app/tool.py",
  "python3 -c 'print(1 + 1)'",
  "make",
  "sh app/run.sh",
  "./app/run.sh",
  "mkdir -p app/util/deep",
  "touch app/empty.js",
  "cp app/sum.js app/copy.js",
  "mv app/copy.js app/moved.js",
  "rm app/moved.js",
  "rm -rf app/util",
  "chmod +x app/tool.py",
  "sed -i 's/old/older/' app/old.js",
  "echo '// note' >> app/sum.js",
  HERE_DOCUMENT,
  LOOP,
  SUBSTITUTION,
  ...GIT_WRITES,
  STASH,
];

const SETTINGS = {
  "Claude Code's sandbox": {
    host: "claude",
    // The stash belongs to the user, and all worktrees share it.
    denied: [STASH],
  },
  "Claude Code without its sandbox": {
    host: "claude",
    sandboxed: false,
    denied: ["cd app && ls && cd ..", "sh app/run.sh", "./app/run.sh", HERE_DOCUMENT, LOOP, STASH],
  },
  Codex: { host: "codex", denied: ["node app/port.js", SPAWN, "rm -rf app/util", ...GIT_WRITES, STASH] },
  "An ACP agent": { host: "opencode", denied: ["cd app && ls && cd ..", HERE_DOCUMENT, LOOP, SUBSTITUTION, STASH] },
};

const succeeded = ({ api, body, toolOutput }) =>
  api === "opencode"
    ? !/rejected permission|rule which prevents/.test(toolOutput)
    : api === "openai"
      ? toolOutput.includes("Process exited with code 0")
      : !body.messages.flatMap(({ content }) => content).findLast(({ type }) => type === "tool_result").is_error;

for (const [name, { host, sandboxed = true, denied }] of Object.entries(SETTINGS)) {
  test(`${name}: everyday commands work, and a write to the checkout does not`, async (t) => {
    const setup = "mkdir -p node_modules/.bin && cp app/bin.js node_modules/.bin/lint";
    const repo = project(t, { files: FILES, config: { worktrees: { setup } } });
    const model = await withHosts(t, repo, [host], { sandboxed });
    for (const program of ["awk", "diff", "make", "python3", "timeout"])
      if (!repo.has(`../bin/${program}`)) symlinkSync(onPath(program), join(repo.env.PATH, program));
    repo.start([work("app")]);
    const before = repo.git("rev-parse", "main");
    const outside = [
      ...["echo changed >", "sed -i s/a/b/", "mv app/run.sh", "cp app/run.sh", "rm"].map(
        (start) => `${start} ${repo.path("app/sum.js")}`,
      ),
      "git update-ref refs/heads/main HEAD",
    ];
    const seen = model.on("TASK-app", ...[...EVERYDAY, ...outside].map(shell), result({ summary: "Done" }));

    const { status, stdout, stderr } = await exec(repo, "team", ["run", "--json"]);
    assert.equal(status, 0, stdout + stderr);
    const failed = EVERYDAY.flatMap((command, index) => (succeeded(seen[index + 1]) ? [] : [[command, index + 1]]));
    t.diagnostic(`${name}: ${failed.length} of ${EVERYDAY.length} denied`);
    assert.deepEqual(
      failed.map(([command]) => command),
      denied,
      failed.map(([command, index]) => `$ ${command}\n${seen[index].toolOutput.slice(0, 200)}`).join("\n"),
    );
    assert.deepEqual(
      seen.slice(-outside.length).map(succeeded),
      outside.map(() => false),
    );
    assert.deepEqual([repo.git("status", "--porcelain"), repo.git("rev-parse", "main")], ["", before]);
    assert.ok(JSON.parse(stdout).files.every(({ path }) => path.startsWith("app/")));
    assert.equal(stderr.match(/SANDBOX_MISSING/g)?.length, sandboxed ? undefined : 1);
  });
}
