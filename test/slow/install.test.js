// These need the npm registry, so they use this machine's npm settings. `team` itself runs in a sandbox.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, repository, work } from "../support/sandbox.js";

const outside = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(GIT_(DIR|INDEX_FILE|WORK_TREE)|NODE_TEST|npm_(config_(local_)?prefix|package|lifecycle))/.test(name),
  ),
);
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env: outside, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

/** The checkout's files in a repository of their own, so that packing cannot rebuild under the other tests. */
function copyOfPackage(repo) {
  const copy = repo.at("../package");
  for (const path of run(PACKAGE, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (path && existsSync(join(PACKAGE, path))) cpSync(join(PACKAGE, path), copy.path(path));
  }
  copy.sh("git init -q && git add -A && git commit -qm copy");
  return copy;
}

function install(repo, source) {
  const user = repo.at("../user").write({ "package.json": '{ "type": "module" }' });
  run(user.root, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  rmSync(repo.path("../package"), { recursive: true });
  rmSync(repo.path("../bin/team"));
  for (const name of ["team", "git-team"]) symlinkSync(user.path("node_modules/.bin", name), repo.path("../bin", name));
  return user;
}

function runsAPlanWithHooks(repo) {
  repo.git("team", "init");
  repo.exits(3, "run", repo.plan([work("a", { run: "mkdir a && touch a/x" }), work("b", { needs: ["TASK-a"] })]));
  const agent = repo.claim("TASK-b").write({ "outside.txt": "1" });
  assert.match(
    agent.exec("sh", ["-c", "git add . && git commit -m stray"]).stderr,
    /outside\.txt is outside the scope/,
  );
  agent.sh("git rm -qf outside.txt && mkdir b && touch b/x && team finish");
  const { run } = repo.team("land");
  repo.team("export", run, "--output", "../evidence");
  assert.equal(repo.team("verify", "../evidence").runs[0].run, run);
}

test("installed from npm pack, team runs a plan, its hooks work and its types resolve", (t) => {
  const repo = repository(t);
  const copy = copyOfPackage(repo);
  symlinkSync(join(PACKAGE, "node_modules"), copy.path("node_modules"));
  const tarball = copy.path(run(copy.root, "npm", "pack", "--silent").trim().split("\n").at(-1));
  run(copy.root, join(PACKAGE, "node_modules/.bin/publint"), "run", tarball, "--strict");
  const user = install(repo, tarball);
  runsAPlanWithHooks(repo);

  user.write({
    "use.ts": `import { openTeam, status } from "team-orchestrator";
      import { decide } from "team-orchestrator/protocol";
      import { svgOf } from "team-orchestrator/ui";
      const { state } = await status(await openTeam());
      // @ts-expect-error: no run has this state
      console.log(state === "sleeping", decide, svgOf);`,
  });
  const types = ["--types", "node", "--typeRoots", join(PACKAGE, "node_modules/@types")];
  run(
    user.root,
    join(PACKAGE, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    ...types,
    "use.ts",
  );
});

test("installed from a git URL, team runs a plan and its hooks work", (t) => {
  const repo = repository(t);
  install(repo, `git+file://${copyOfPackage(repo).root}`);
  runsAPlanWithHooks(repo);
});
