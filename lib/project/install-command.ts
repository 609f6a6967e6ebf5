import { existsSync } from "node:fs";
import { join } from "node:path";

const INSTALL_COMMANDS: [lockFile: string, command: string][] = [
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun install --frozen-lockfile"],
  ["bun.lockb", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm ci"],
  ["npm-shrinkwrap.json", "npm ci"],
  ["uv.lock", "uv sync --frozen"],
  ["poetry.lock", "poetry install"],
  ["Pipfile.lock", "pipenv sync --dev"],
  ["Gemfile.lock", "bundle install"],
  ["composer.lock", "composer install"],
  ["Cargo.lock", "cargo fetch --locked"],
  ["go.sum", "go mod download"],
  ["pubspec.lock", "dart pub get"],
  ["mix.lock", "mix deps.get"],
];

export interface SetupSuggestion {
  lockFile: string;
  command: string;
}

/** The command that would make a new worktree of this project ready to use. */
export function suggestSetup(root: string): SetupSuggestion | undefined {
  const found = INSTALL_COMMANDS.find(([lockFile]) => existsSync(join(root, lockFile)));
  return found && { lockFile: found[0], command: found[1] };
}
