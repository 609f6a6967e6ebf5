// What an agent may run where its host has no sandbox. Each entry is the start of a command line.

const under = (program: string, verbs: string): string[] => verbs.split(" ").map((verb) => `${program} ${verb}`);
const programs = (names: string): string[] => names.split(" ");

export const TEST_COMMANDS = [
  ...["npm", "pnpm", "yarn", "bun"].flatMap((manager) => [`${manager} test`, `${manager} run test`]),
  ...["cargo", "go", "make", "mix", "dotnet", "mvn", "./gradlew"].map((tool) => `${tool} test`),
  ...["node --test", "pytest", "python -m pytest", "python3 -m pytest", "uv run pytest", "bundle exec rspec"],
];

/** For looking around, and for shortening what a test prints. */
export const LOOKING_COMMANDS = [...programs("ls cat head tail wc grep pwd echo true"), "git status"];

/** Edit tools cannot delete, rename or undo, and these cannot leave the worktree. */
export const FILE_COMMANDS = under("git", "rm mv restore clean");

/** Nothing here is meant to reach the network, publish, or change the branches and the stash that all worktrees share. */
export const EVERYDAY_COMMANDS = [
  ...TEST_COMMANDS,
  ...FILE_COMMANDS,
  ...under("git", "status diff log show blame grep ls-files add apply"),
  ...["npm", "pnpm", "yarn", "bun"].flatMap((manager) => under(manager, "run exec ls")),
  ...programs("node npx tsc python python3 ruff mypy ruby php make cmake ctest cc gcc g++ clang java javac gofmt"),
  ...["uv run", "poetry run", "bundle exec"],
  ...under("go", "build run vet fmt list doc"),
  ...under("cargo", "build check run clippy fmt"),
  ...under("dotnet", "build run format"),
  ...["mvn", "./mvnw"].flatMap((maven) => under(maven, "compile test verify package")),
  ...["gradle", "./gradlew"].flatMap((gradle) => under(gradle, "build test check")),
  ...under("mix", "compile format"),
  ...under("dart", "run test analyze format"),
  ...["./node_modules/.bin/*", "chmod +x", ...programs("mkdir touch cp mv rm")],
  ...programs("ls cat head tail wc grep rg find diff sort uniq cut tr jq sed awk echo printf pwd which test sleep"),
];
