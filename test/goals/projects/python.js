// A package in src layout. The person's shell has its virtual environment active, with the checkout installed as editable.
import { join } from "node:path";
import { python } from "../support/toolchains.js";
import { sh } from "../support/user.js";

export const test = "pytest";

export const files = {
  ".gitignore": ".venv\n__pycache__\n*.egg-info\n",
  "pyproject.toml": `[build-system]
requires = ["setuptools>=70.1"]
build-backend = "setuptools.build_meta"

[project]
name = "tally"
version = "1.0.0"

[project.optional-dependencies]
test = ["pytest"]
`,
  "src/tally/__init__.py": `def mean(values):
    return sum(values) / len(values)
`,
  "tests/test_mean.py": `from tally import mean


def test_mean():
    assert mean([1, 2, 6]) == 3
`,
};

export async function prepare(_t, repo) {
  const making = repo.at(".", { PYTHON: python(), PACKER: join(import.meta.dirname, "..", "support", "wheels.py") });
  // The machine's own setuptools builds the editable install, as there is no index to get one from.
  await sh(
    making,
    `set -e
    "$PYTHON" "$PACKER" ../wheels pip pytest
    "$PYTHON" -m venv --without-pip .venv
    "$PYTHON" -m pip --python .venv install --no-compile --no-index --find-links ../wheels pip pytest
    "$PYTHON" -m pip install --no-index --no-build-isolation --prefix .venv --editable .`,
  );
  Object.assign(repo.env, { VIRTUAL_ENV: repo.path(".venv"), PATH: `${repo.path(".venv/bin")}:${repo.env.PATH}` });
}
