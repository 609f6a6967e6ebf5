// The package's name is not registered, so whoever took it would run in our users' CI.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { PACKAGE, repository } from "../support/sandbox.js";

const textOf = (path) => readFileSync(join(PACKAGE, path), "utf8");

test("nothing shipped installs the package by its registry name, or from a git URL, which npm 12 refuses", () => {
  const fromGit = /\bnpm (i|install)\b(?!.*--allow-git).*(git\+\w+:|github:|\.git\b)/;
  const byName = /\b(npx|bunx|(npm|pnpm|yarn|bun)( global)? (i|install|add|exec|dlx))( -\S+)* team-orchestrator\b/;
  const paths = ["docs", "hooks", "lib", "templates"].flatMap((folder) =>
    readdirSync(join(PACKAGE, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name).slice(PACKAGE.length)),
  );
  assert.deepEqual(
    ["README.md", ...paths].filter((path) => [byName, fromGit].some((form) => form.test(textOf(path)))),
    [],
  );
  assert.doesNotMatch(textOf("package-lock.json"), /"resolved": "git/);
});

test("the workers push with a token that may change workflows, if the repository has one", () => {
  const { steps } = parse(textOf("hooks/github-workers.yml")).jobs.work;
  const checkout = steps.find(({ uses }) => uses?.startsWith("actions/checkout"));
  assert.match(checkout.with.token, /^\$\{\{ secrets\.TEAM_PUSH_TOKEN \|\| github\.token \}\}$/);
});

for (const file of ["github-verify.yml", "github-workers.yml"]) {
  test(`${file} builds the pinned commit of team, and fails without one`, (t) => {
    const [{ steps }] = Object.values(parse(textOf(`hooks/${file}`)).jobs);
    const { run, env } = steps.find(({ name }) => name === "Install team");
    const source = repository(t).write({ version: "trusted" });
    const pinned = source.sh("git add -A && git commit -qm trusted && git rev-parse HEAD");
    source.sh("echo later >version && git commit -qam later");
    rmSync(source.path("../bin/npm"));
    source.write({ "../bin/npm": '#!/bin/sh\necho "$(cat version): $*" >>"$HOME/npm.log"\n' });
    const runner = source.at("../home");
    const install = (given) => {
      const settings = Object.entries({ ...env, ...given }).map(([name, value]) => `${name}=${value}`);
      return runner.exec("env", [...settings, "bash", "-e", "-c", run]);
    };
    for (const given of [{}, { SOURCE_COMMIT: pinned }, { SOURCE_URL: source.root, SOURCE_COMMIT: "main" }]) {
      const { status, stdout } = install(given);
      assert.deepEqual([status, stdout.startsWith("::error::Set SOURCE_URL")], [1, true]);
    }
    assert.equal(install({ SOURCE_URL: source.root, SOURCE_COMMIT: pinned }).status, 0);
    assert.equal(runner.sh("cat npm.log"), "trusted: ci --include=dev\ntrusted: install --global --ignore-scripts .");
  });
}
