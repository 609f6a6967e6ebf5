// All that team knows about package managers and build tools, as one table.
import {
  type Folder,
  gradleProgram,
  isManagedBy,
  isYarn1,
  makeChecks,
  nodeChecks,
  pipInstall,
  poetryInstall,
  pythonChecks,
  rubyChecks,
  uvTestOptions,
} from "./manifests.ts";

type Variables = Record<string, string>;
/** A command, or how to work it out from the project's files. */
export type Command = string | ((folder: Folder) => string | undefined);

export interface Ecosystem {
  name: string;
  /** Rivals for the same manifest share a language. The first that fits is the project's. */
  language: string;
  /** Files that declare dependencies. One of them makes a folder a project. */
  manifests: string[];
  /** Further files that decide what is installed. */
  settings?: string[];
  lockFiles?: string[];
  /** Tells it from its rivals where there is no lock file. Without this, it always fits. */
  fits?: (folder: Folder) => boolean;
  /** The rival that people use who do not have this tool. */
  standIn?: { name: string; program: string };
  /** Installs exactly what the lock file says. */
  install?: Command;
  /** For a project that commits no lock file. Default: `install`. */
  installUnlocked?: Command;
  /** Makes the lock file follow the manifests, and upgrades nothing else. */
  regenerate?: Command;
  /** The tool cannot work without its lock file, so the first dependency brings one. */
  needsLockFile?: boolean;
  checks: (folder: Folder) => string[];
  /** What people run in such a project. The first is the tool itself. */
  programs: string[];
  /** What the tools write, in gitignore syntax. A leading slash means beside a manifest. */
  output?: string[];
  /** The folder beside a manifest that holds installed dependencies, where a copy of it works elsewhere. */
  dependencies?: string;
  /** Prints where the tool keeps the checkout's Python environment. */
  findEnvironment?: string;
  /** Folders that the tools write outside the project. `$NAME` is a variable, and `$CACHE` the user's cache folder. */
  caches?: string[];
  /** Set while installing. */
  variables?: Variables;
  /** Set for a second try, which makes do with what this machine has. */
  offline?: Variables;
}

const hasTable = (name: string) => (folder: Folder) => folder.text("pyproject.toml").includes(`[tool.${name}`);

const node = (tool: string, ...programs: string[]) => ({
  name: tool,
  language: "node",
  manifests: ["package.json"],
  settings: [".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", "bunfig.toml"],
  checks: (folder: Folder) => nodeChecks(folder, tool),
  programs: [tool, ...programs, "node", "npx"],
  output: ["/node_modules"],
  dependencies: "node_modules",
});

const python = (tool: string, run: string) => ({
  name: tool,
  language: "python",
  manifests: ["pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "*-requirements.txt", "Pipfile"],
  settings: ["requirements/*.txt", "uv.toml", "poetry.toml", ".python-version"],
  standIn: tool === "pip" ? undefined : { name: "pip", program: "python3" },
  checks: (folder: Folder) => pythonChecks(folder, run),
  programs: [tool, "python", "python3", "pip", "pytest", "ruff", "mypy"],
  output: ["/.venv", "__pycache__/", "*.egg-info/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", "/.coverage"],
});

export const ECOSYSTEMS: Ecosystem[] = [
  {
    ...node("pnpm"),
    lockFiles: ["pnpm-lock.yaml"],
    fits: (folder) => folder.has("pnpm-workspace.yaml") || isManagedBy(folder, "pnpm"),
    install: "pnpm install --frozen-lockfile",
    installUnlocked: "pnpm install --no-lockfile",
    regenerate: "pnpm install --lockfile-only --no-frozen-lockfile",
    caches: ["$PNPM_HOME/store", "~/.local/share/pnpm/store", "~/Library/pnpm/store", "$CACHE/pnpm"],
    // Without a terminal, pnpm otherwise gives up where it would ask before replacing node_modules.
    variables: { npm_config_confirm_modules_purge: "false", pnpm_config_confirm_modules_purge: "false" },
    offline: { npm_config_offline: "true", pnpm_config_offline: "true" },
  },
  {
    ...node("yarn"),
    lockFiles: ["yarn.lock"],
    fits: (folder) => folder.has(".yarnrc.yml") || isManagedBy(folder, "yarn"),
    install: (folder) => `yarn install ${isYarn1(folder) ? "--frozen-lockfile" : "--immutable"}`,
    installUnlocked: (folder) => `yarn install ${isYarn1(folder) ? "--no-lockfile" : "--no-immutable"}`,
    regenerate: (folder) => `yarn install ${isYarn1(folder) ? "--ignore-scripts" : "--mode update-lockfile"}`,
    output: ["/node_modules", "/.pnp.cjs", "/.pnp.loader.mjs", "/.yarn/install-state.gz", "/.yarn/unplugged/"],
    caches: ["$YARN_CACHE_FOLDER", "$CACHE/yarn", "~/.yarn/berry/cache"],
  },
  {
    ...node("bun", "bunx"),
    lockFiles: ["bun.lock", "bun.lockb"],
    fits: (folder) => folder.has("bunfig.toml") || isManagedBy(folder, "bun"),
    install: "bun install --frozen-lockfile",
    installUnlocked: "bun install --no-save",
    regenerate: "bun install --lockfile-only",
    caches: ["$BUN_INSTALL_CACHE_DIR", "~/.bun/install/cache"],
  },
  {
    ...node("npm"),
    lockFiles: ["npm-shrinkwrap.json", "package-lock.json"],
    install: "npm ci",
    installUnlocked: (folder) =>
      /[dD]ependencies"|"workspaces"/.test(folder.text("package.json")) ? "npm install --no-package-lock" : undefined,
    regenerate: "npm install --package-lock-only --ignore-scripts",
    caches: ["$npm_config_cache", "$NPM_CONFIG_CACHE", "~/.npm"],
    variables: { npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" },
    offline: { npm_config_offline: "true" },
  },
  {
    // Left to itself, `uv run` would install again and rewrite the lock file.
    ...python("uv", "uv run --no-sync "),
    lockFiles: ["uv.lock"],
    fits: hasTable("uv"),
    install: (folder) => `uv sync --frozen${uvTestOptions(folder)}`,
    installUnlocked: (folder) => `uv sync${uvTestOptions(folder)}`,
    regenerate: "uv lock",
    caches: ["$UV_CACHE_DIR", "$CACHE/uv", "~/.cache/uv"],
    offline: { UV_OFFLINE: "1" },
  },
  {
    ...python("poetry", "poetry run "),
    lockFiles: ["poetry.lock"],
    fits: hasTable("poetry"),
    install: poetryInstall,
    // Poetry 1 upgrades everything without the flag, and Poetry 2 no longer knows it.
    regenerate: "poetry lock --no-update 2>/dev/null || poetry lock",
    findEnvironment: "poetry env info --path",
    caches: ["$POETRY_CACHE_DIR", "$CACHE/pypoetry"],
  },
  {
    ...python("pipenv", "pipenv run "),
    lockFiles: ["Pipfile.lock"],
    fits: (folder) => folder.has("Pipfile"),
    install: "pipenv sync --dev",
    installUnlocked: "pipenv install --dev --skip-lock",
    regenerate: "pipenv lock",
    findEnvironment: "pipenv --venv",
    caches: ["$CACHE/pipenv", "$CACHE/pip"],
  },
  {
    ...python("pip", ""),
    install: pipInstall,
    caches: ["$PIP_CACHE_DIR", "$CACHE/pip"],
    variables: { PIP_DISABLE_PIP_VERSION_CHECK: "1" },
    // pip reads this one backwards: 0 builds with the packages at hand.
    offline: { PIP_NO_INDEX: "1", PIP_NO_BUILD_ISOLATION: "0" },
  },
  {
    name: "Cargo",
    language: "rust",
    manifests: ["Cargo.toml"],
    lockFiles: ["Cargo.lock"],
    install: "cargo fetch --locked",
    installUnlocked: "cargo fetch",
    regenerate: "cargo update --workspace",
    checks: (folder) => [/^\[workspace/m.test(folder.text("Cargo.toml")) ? "cargo test --workspace" : "cargo test"],
    programs: ["cargo", "rustc", "rustfmt"],
    output: ["/target/"],
    caches: ["$CARGO_HOME/registry", "$CARGO_HOME/git", "~/.cargo/registry", "~/.cargo/git"],
    offline: { CARGO_NET_OFFLINE: "true" },
  },
  {
    name: "Go",
    language: "go",
    manifests: ["go.mod", "go.work"],
    lockFiles: ["go.sum"],
    needsLockFile: true,
    install: (folder) => (folder.has("vendor/modules.txt") ? undefined : "go mod download"),
    regenerate: (folder) =>
      folder.has("go.mod") ? `go mod tidy${folder.has("vendor/modules.txt") ? " && go mod vendor" : ""}` : undefined,
    // At the top of a workspace, ./... reaches no module but the one that is there.
    checks: (folder) => [folder.has("go.work") ? "go test $(go list -m -f '{{.Dir}}/...')" : "go test ./..."],
    programs: ["go", "gofmt"],
    caches: ["$GOCACHE", "$CACHE/go-build", "$GOMODCACHE", "$GOPATH/pkg", "~/go/pkg"],
  },
  {
    // Maven and Gradle fetch what they need as they build. Compiling the tests fetches most of it.
    name: "Maven",
    language: "jvm",
    manifests: ["pom.xml"],
    install: (folder) => `${folder.has("mvnw") ? "./mvnw" : "mvn"} -B -q test-compile`,
    checks: (folder) => [`${folder.has("mvnw") ? "./mvnw" : "mvn"} -B test`],
    programs: ["mvn", "./mvnw", "java", "javac"],
    output: ["/target/"],
    caches: ["~/.m2/repository"],
    offline: { MAVEN_ARGS: "--offline" },
  },
  {
    name: "Gradle",
    language: "jvm",
    manifests: ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
    settings: ["libs.versions.toml", "gradle.properties"],
    lockFiles: ["gradle.lockfile"],
    install: (folder) => `${gradleProgram(folder)} -q dependencies`,
    regenerate: (folder) => `${gradleProgram(folder)} -q dependencies --write-locks`,
    checks: (folder) => [`${gradleProgram(folder)} test`],
    programs: ["gradle", "./gradlew", "java", "javac"],
    output: ["/build/", "/.gradle/", "/.kotlin/"],
    caches: ["$GRADLE_USER_HOME/caches", "~/.gradle/caches", "~/.gradle/daemon", "~/.gradle/native"],
  },
  {
    name: "Bundler",
    language: "ruby",
    manifests: ["Gemfile"],
    settings: ["*.gemspec"],
    lockFiles: ["Gemfile.lock"],
    install: "bundle install",
    regenerate: "bundle lock",
    checks: rubyChecks,
    programs: ["bundle", "ruby", "rake"],
    output: ["/vendor/bundle/", "/.bundle/"],
    dependencies: "vendor/bundle",
    caches: ["~/.bundle/cache"],
  },
  {
    name: "Composer",
    language: "php",
    manifests: ["composer.json"],
    lockFiles: ["composer.lock"],
    install: "composer install",
    regenerate: "composer update --no-install --minimal-changes",
    checks: (folder) => (/"test"\s*:/.test(folder.text("composer.json")) ? ["composer test"] : []),
    programs: ["composer", "php"],
    output: ["/vendor/"],
    dependencies: "vendor",
    caches: ["$CACHE/composer"],
  },
  {
    name: "Dart",
    language: "dart",
    manifests: ["pubspec.yaml"],
    lockFiles: ["pubspec.lock"],
    install: "dart pub get",
    regenerate: "dart pub get",
    checks: (folder) => (folder.has("test") ? ["dart test"] : []),
    programs: ["dart"],
    output: ["/.dart_tool/"],
    caches: ["~/.pub-cache/hosted"],
  },
  {
    name: "Mix",
    language: "elixir",
    manifests: ["mix.exs"],
    lockFiles: ["mix.lock"],
    needsLockFile: true,
    install: "mix deps.get",
    regenerate: "mix deps.get",
    checks: () => ["mix test"],
    programs: ["mix", "elixir"],
    output: ["/deps/", "/_build/"],
    dependencies: "deps",
    caches: ["~/.hex/packages"],
  },
  {
    name: "Make",
    language: "make",
    manifests: ["GNUmakefile", "Makefile", "makefile"],
    checks: makeChecks,
    programs: ["make", "cc", "gcc", "g++", "clang"],
    output: ["*.o", "*.dSYM/"],
    caches: ["$CCACHE_DIR", "$CACHE/ccache"],
  },
];

export const LOCK_FILE_NAMES: string[] = ECOSYSTEMS.flatMap(({ lockFiles = [] }) => lockFiles);

const OUTPUT_FOLDER =
  /(^|\/)(node_modules|\.?venv|__pycache__|[^/]+\.egg-info|\.\w+_cache|\.gradle|\.dart_tool|_build)(\/|$)|^target\//;

/** Whether a path lies in a folder that only tools write, in any project. */
export function isToolOutput(path: string): boolean {
  return OUTPUT_FOLDER.test(path);
}
