// A server on loopback that asks for a password, and a person at a real terminal.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { onPath, project, work } from "../support/sandbox.js";

const PASSWORD = "correct-horse";
const skip = process.platform !== "linux" || !onPath("script");

/** Makes every timer of half a minute or more a hundred times shorter. */
const HURRY = `const real = setTimeout;
globalThis.setTimeout = (act, ms, ...rest) => real(act, ms >= 30000 && ms <= 120000 ? ms / 100 : ms, ...rest);`;

async function listen(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://me@127.0.0.1:${server.address().port}/server.git`;
}

/** Serves a bare copy of a project through git's own HTTP backend. */
function serve(t, repo) {
  repo.sh("git clone -q --bare . ../server.git && git -C ../server.git config uploadpack.allowFilter true");
  return listen(t, async (request, response) => {
    const body = await buffer(request);
    if (request.headers.authorization !== `Basic ${btoa(`me:${PASSWORD}`)}`)
      return response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
    const [PATH_INFO, QUERY_STRING = ""] = request.url.split("?");
    const env = {
      ...repo.env,
      ...{ PATH_INFO, QUERY_STRING, REQUEST_METHOD: request.method, CONTENT_TYPE: request.headers["content-type"] },
      ...{ GIT_PROTOCOL: request.headers["git-protocol"], HTTP_CONTENT_ENCODING: request.headers["content-encoding"] },
      ...{ GIT_PROJECT_ROOT: repo.path(".."), GIT_HTTP_EXPORT_ALL: "1", REMOTE_USER: "me" },
    };
    const { stdout } = spawnSync("git", ["http-backend"], { env, input: body });
    const end = stdout.indexOf("\r\n\r\n");
    response.writeHead(200, { "Content-Type": /Content-Type: (.*)/.exec(stdout.subarray(0, end))[1] });
    response.end(stdout.subarray(end + 4));
  });
}

/** Runs a command at a terminal, and types the password at each prompt. */
async function atTerminal(folder, line, { hesitation = 0 } = {}) {
  const child = spawn(onPath("script"), ["-qec", line, "/dev/null"], { cwd: folder.root, env: folder.env });
  let screen = "";
  let prompts = 0;
  child.stdin.on("error", () => {});
  child.stdout.on("data", async (chunk) => {
    screen += chunk;
    if (screen.split("Password for").length - 1 === prompts) return;
    await sleep(prompts++ === 0 ? hesitation : 0);
    child.stdin.write(`${PASSWORD}\n`);
  });
  const [status] = await once(child, "close");
  return { status, screen, prompts };
}

function hurried(repo) {
  repo.write({ "../hurry.cjs": HURRY });
  return repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../hurry.cjs")}` });
}

test("a partial clone can ask for the password when it needs a file", { skip }, async (t) => {
  const origin = project(t, { files: { "a/old": "1\n", "far/away": "2\n" } });
  const url = await serve(t, origin);
  origin.git("clone", "-q", "--filter=blob:none", "--sparse", `file://${origin.path("../server.git")}`, "../clone");
  const clone = origin.at("../clone");
  clone.git("remote", "set-url", "origin", url);
  const plan = clone.plan([work("a", { run: "cp far/away a/new" })]);
  const { status, screen, prompts } = await atTerminal(clone, `team run ${plan}`);
  assert.deepEqual([status, prompts > 0, screen.includes(PASSWORD)], [0, true, false], screen);
});

test("a person may take their time at the prompt, and the password is never shown", { skip }, async (t) => {
  const repo = project(t);
  repo.git("remote", "add", "origin", await serve(t, repo));
  const line = `team start ${repo.plan([work("a")])} --shared`;
  const { status, screen } = await atTerminal(hurried(repo), line, { hesitation: 2000 });
  assert.deepEqual([status, screen.includes(PASSWORD)], [0, false], screen);
  assert.match(repo.at("../server.git").git("branch"), /team\/run\//);
});

test("with nobody at a terminal, a silent remote is given up", async (t) => {
  const repo = project(t);
  repo.git("remote", "add", "origin", await listen(t, () => {}));
  const { status, stderr } = await hurried(repo).spawn("start", repo.plan([work("a")]), "--shared").ended;
  assert.equal(status, 1);
  assert.match(stderr, /REMOTE_UNREACHABLE[\s\S]*The remote sent nothing/);
});

test("a token that may not change workflows is named", (t) => {
  const repo = project(t);
  repo.sh("git clone -q --bare . ../server.git && git remote add origin $PWD/../server.git");
  repo.team("start", repo.plan([work("ci", { write: [".github/workflows/**"] })]), "--shared");
  const worktree = repo.claim("TASK-ci").write({ ".github/workflows/ci.yml": "on: push\n" });
  const said = "refusing to allow a GitHub App to create or update workflow without workflows permission";
  repo.write({ "../server.git/hooks/pre-receive": `#!/bin/sh\necho "${said}"\nexit 1\n` });
  assert.match(worktree.refused("WORKFLOW_TOKEN_NEEDED", "finish").action, /TEAM_PUSH_TOKEN/);
  repo.write({ "../server.git/hooks/pre-receive": null });
  assert.equal(worktree.team("finish").outcome, "done");
});
