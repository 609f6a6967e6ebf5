// What team makes of a project's manifests. test/goals runs the commands with the real tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { sandbox } from "../support/sandbox.js";

const { detectEnvironment } = await tsImport("../../lib/project/environment/detect.ts", import.meta.url);

const node = (scripts = { test: "mocha" }, more = {}) => ({ "package.json": JSON.stringify({ scripts, ...more }) });
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const pyproject = (rest = "") => ({ "pyproject.toml": `[project]\nname = "app"\n${rest}` });
const PYTEST_EXTRA = pyproject('[project.optional-dependencies]\ntest = ["coverage"]\ndev = ["pytest>=8"]\n');
const PYTEST_GROUP = pyproject('[dependency-groups]\ndev = ["ruff"]\ntests = ["pytest"]\n');
const MEMBER = { "a/package.json": node()["package.json"] };

/** The files, and the install command and the checks that they imply. */
const PROJECTS = [
  [
    { ...node({ lint: "eslint .", test: "mocha" }), ...empty("package-lock.json") },
    "npm ci",
    "npm run lint",
    "npm test",
  ],
  [node(undefined, { devDependencies: {} }), "npm install --no-package-lock", "npm test"],
  [node({ lint: "eslint --fix .", test: "echo 'Error: no test specified'" }), undefined],
  [node({ test: "jest --watchAll" }), undefined],
  [node({ test: "react-scripts test" }), undefined, "CI=true npm test"],
  [node({ test: "ng test" }), undefined, "npm test -- --watch=false"],
  [{ "package.json": '\uFEFF{"scripts":{"test":"mocha"}}\r\n' }, undefined, "npm test"],
  [{ "package.json": "{ broken" }, undefined],
  [
    { ...node({}, { workspaces: ["a"] }), ...MEMBER },
    "npm install --no-package-lock",
    "npm test --workspaces --if-present",
  ],
  [
    { ...node({}), ...MEMBER, ...empty("pnpm-workspace.yaml", "pnpm-lock.yaml") },
    "pnpm install --frozen-lockfile",
    "pnpm -r test",
  ],
  [node(undefined, { packageManager: "pnpm@10.0.0" }), "pnpm install --no-lockfile", "pnpm test"],
  [{ ...node(), ...empty("yarn.lock") }, "yarn install --frozen-lockfile", "yarn test"],
  [{ ...node(), "yarn.lock": "__metadata:\n" }, "yarn install --immutable", "yarn test"],
  [{ ...node(), ...empty("bun.lock") }, "bun install --frozen-lockfile", "bun run test"],
  [{ ...PYTEST_GROUP, ...empty("uv.lock") }, "uv sync --frozen --group tests", "uv run --no-sync python -m pytest"],
  [{ ...PYTEST_EXTRA, ...empty("uv.lock") }, "uv sync --frozen --extra dev", "uv run --no-sync python -m pytest"],
  [{ ...PYTEST_EXTRA, ...empty("poetry.lock") }, "poetry install --extras dev", "poetry run python -m pytest"],
  [PYTEST_EXTRA, "python -m pip install -e '.[dev]'", "python -m pytest"],
  [empty("requirements.txt", "manage.py"), "python -m pip install -r requirements.txt", "python manage.py test"],
  [empty("setup.py", "tests/test_a.py"), "python -m pip install -e .", "python -m unittest discover -s tests"],
  [{ "Cargo.toml": "[workspace]\n", ...empty("Cargo.lock") }, "cargo fetch --locked", "cargo test --workspace"],
  [{ ...empty("go.mod"), Makefile: "test:\n\tgo test\n" }, "go mod download", "go test ./..."],
  [empty("go.mod", "vendor/modules.txt"), undefined, "go test ./..."],
  [empty("pom.xml", "mvnw"), "./mvnw -B -q test-compile", "./mvnw -B test"],
  [empty("build.gradle.kts"), "gradle --no-daemon -q dependencies", "gradle --no-daemon test"],
  [empty("Gemfile", ".rspec"), "bundle install", "bundle exec rspec"],
  [{ Makefile: "all:\n\t$(CC) a.c\ncheck: all\n" }, undefined, "make check"],
  [{ Makefile: "deploy:\n\t./deploy\n" }, undefined],
  [
    empty("api/go.mod", "web/Cargo.toml", "examples/pom.xml"),
    "(cd ./api && go mod download) && (cd ./web && cargo fetch)",
    "(cd ./api && go test ./...)",
    "(cd ./web && cargo test)",
  ],
];

async function commandsOf(folder, files) {
  folder.write(files).sh("git init -q && git add .");
  const { install, checks } = await detectEnvironment({ cwd: folder.root, env: folder.env });
  return [install, ...checks];
}

test("each kind of project gets its install command and its checks", async (t) => {
  const box = sandbox(t);
  for (const [index, [files, ...expected]] of PROJECTS.entries())
    assert.deepEqual(await commandsOf(box.at(String(index)), files), expected, JSON.stringify(files));
});

test("pip stands in for uv only on a machine that has Python and no uv", async (t) => {
  const box = sandbox(t).write({ "bin/python3": "#!/bin/sh\n" });
  const files = { ...PYTEST_GROUP, ...empty("uv.lock") };
  const byPip = ["python -m pip install -e . --group tests", "python -m pytest"];
  assert.deepEqual(await commandsOf(box.at("app"), files), byPip);
  box.write({ "bin/uv": "#!/bin/sh\n" });
  assert.equal((await commandsOf(box.at("app"), files))[0], "uv sync --frozen --group tests");
});
