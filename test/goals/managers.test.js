// The other package managers of the table, for real: each installs, checks, and follows a changed manifest.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/sandbox.js";
import { withRegistry } from "./support/registry.js";
import { lend, locate, python } from "./support/toolchains.js";
import { sh } from "./support/user.js";

const PINNED = join(import.meta.dirname, "node_modules");
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

function workspace(program, lockFile, configure = () => {}) {
  const text = (more) => json({ name: "text", version: "1.0.0", ...more });
  return {
    lockFile,
    dependency: "url-slug",
    files: {
      "package.json": json({
        name: "blog",
        private: true,
        workspaces: ["text"],
        dependencies: { text: "1.0.0" },
        scripts: { test: "node check.js" },
      }),
      ".gitignore": "node_modules\n.yarn\n.pnp.*\n",
      "text/package.json": text(),
      "text/index.js": 'module.exports = () => "a-b";\n',
      "check.js": 'require("assert").equal(require("text")("A b"), "a-b");\n',
    },
    async prepare(t, repo) {
      const tool = basename(program, ".js");
      // Run by root, Yarn 1 keeps its cache outside HOME.
      repo.env.XDG_CACHE_HOME = repo.path("../cache");
      symlinkSync(program, join(repo.env.PATH, tool));
      configure(repo, await withRegistry(t, repo));
      await sh(repo, `${tool} install`);
    },
    use: { "text/index.js": 'module.exports = require("url-slug");\n' },
    declare: { "text/package.json": text({ dependencies: { "url-slug": "^1.0.0" } }) },
  };
}

const WHEEL = "wheels/roman-1.0-py3-none-any.whl";
const MAKE_WHEEL = `import zipfile
with zipfile.ZipFile("${WHEEL}", "w") as wheel:
    wheel.writestr("roman.py", "ONE = 'I'")
    wheel.writestr("roman-1.0.dist-info/METADATA", "Metadata-Version: 2.1\\nName: roman\\nVersion: 1.0\\n")
    wheel.writestr("roman-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr("roman-1.0.dist-info/RECORD", "")`;

function pythonProject(tool, install, [before, after]) {
  const pyproject = (rest) => `[project]\nname = "book"\nversion = "1"\nrequires-python = ">=3.10"\n${rest}`;
  return {
    lockFile: `${tool}.lock`,
    dependency: "roman",
    files: {
      "pyproject.toml": pyproject(before),
      ".gitignore": ".venv\n__pycache__\n",
      "wheels/make.py": MAKE_WHEEL,
      "src/book/__init__.py": 'FIRST = "I"\n',
      "tests/test_book.py":
        'import unittest, book\nclass Book(unittest.TestCase):\n  def test_first(self): self.assertEqual(book.FIRST, "I")\n',
    },
    async prepare(_t, repo) {
      lend(repo, tool, python());
      Object.assign(repo.env, { UV_OFFLINE: "1", UV_PYTHON_DOWNLOADS: "never" });
      await sh(repo, `python3 wheels/make.py && ${install}`);
    },
    use: { "src/book/__init__.py": "from roman import ONE as FIRST\n" },
    declare: { "pyproject.toml": pyproject(after) },
  };
}

const UV_BUILD = '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n';

const MANAGERS = {
  "Yarn 1": workspace(join(PINNED, "yarn", "bin", "yarn.js"), "yarn.lock", (repo, url) =>
    repo.write({ "../home/.yarnrc": `registry "${url}"\ndisable-self-update-check true\n` }),
  ),
  "Yarn 4": workspace(join(PINNED, "@yarnpkg", "cli-dist", "bin", "yarn.js"), "yarn.lock", (repo, url) =>
    repo.write({
      "../home/.yarnrc.yml": `npmRegistryServer: "${url}"\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n`,
    }),
  ),
  Bun: workspace(join(PINNED, ".bin", "bun"), "bun.lock"),
  uv: pythonProject("uv", "uv sync", [
    UV_BUILD,
    `dependencies = ["roman"]\n${UV_BUILD}[tool.uv.sources]\nroman = { path = "${WHEEL}" }\n`,
  ]),
  Poetry: pythonProject("poetry", "poetry install", [
    "[tool.poetry]\n",
    `dynamic = ["dependencies"]\n[tool.poetry.dependencies]\nroman = { path = "${WHEEL}" }\n`,
  ]),
  Bundler: {
    lockFile: "Gemfile.lock",
    dependency: "roman",
    files: {
      Gemfile: 'gem "rake"\n',
      Rakefile: 'task(:default) { require "./lib/book"; abort unless FIRST == "I" }\n',
      "lib/book.rb": 'FIRST = "I"\n',
      "roman/roman.gemspec": 'Gem::Specification.new("roman", "1.0") { |s| s.summary = s.author = "Roman" }\n',
      "roman/lib/roman.rb": 'ONE = "I"\n',
    },
    async prepare(_t, repo) {
      // Its launcher looks for Ruby beside itself.
      repo.env.PATH += `:${join(locate("bundle"), "..")}`;
      await sh(repo, "bundle install --local");
    },
    use: { "lib/book.rb": 'require "roman"\nFIRST = ONE\n' },
    declare: { Gemfile: 'gem "rake"\ngem "roman", path: "roman"\n' },
  },
};

for (const [name, { files, prepare, use, declare, lockFile, dependency }] of Object.entries(MANAGERS)) {
  test(`${name}: an undeclared dependency is refused, and a declared one lands with the lock file`, async (t) => {
    const repo = repository(t, files);
    await prepare(t, repo);
    await sh(repo, "git add -A && git commit -qm lock && team init && team plan 'Use it' --quick -o ../plan.yaml");
    const agent = repo.at(
      JSON.parse(await sh(repo, "team start ../plan.yaml >&2 && team claim TASK-build --json")).worktree,
    );
    const refusal = await sh(agent.write(use), "! team finish 2>&1");
    assert.match(refusal, new RegExp(`check failed[\\s\\S]*${dependency}`));
    await sh(agent.write(declare), "team finish");
    await sh(
      repo.at(JSON.parse(await sh(repo, "team claim TASK-review --json")).worktree),
      "team finish --verdict pass",
    );
    const before = repo.git("rev-parse", "HEAD");
    await sh(repo, "team land");
    const changed = repo.git("diff", "--name-only", before, "--", ":!.team-orchestrator").split("\n");
    assert.deepEqual(changed, [...Object.keys({ ...use, ...declare }), lockFile].sort());
    assert.ok(repo.read(lockFile).includes(dependency));
  });
}
