// Reads from a project's manifests how it is installed and checked.
import { parse as parseToml } from "smol-toml";

/** The folder of a project's main manifest. */
export interface Folder {
  has(path: string): boolean;
  /** Empty where there is no such file. */
  text(path: string): string;
  /** The tracked manifests in it and below it. */
  manifests: string[];
}

const NODE_SCRIPTS = ["typecheck", "lint", "test"];
/** What `npm init` writes, and scripts that never end or that rewrite files. */
const NO_CHECK = /no test specified|--watch(All)?(?![\w=-])|--fix\b|--write\b/;
/** Test runners that wait for changes by default, also without a terminal, and how each is made to end. */
const WATCHERS: [script: RegExp, once: (command: string, tool: string) => string][] = [
  [/\b(react-scripts|craco|react-app-rewired) test\b/, (command) => `CI=true ${command}`],
  [/\bng test\b(?!.*watch)[^&|;]*$/, (command, tool) => `${command}${tool === "npm" ? " --" : ""} --watch=false`],
];
const TEST_EXTRAS = ["test", "tests", "testing", "dev"];
const REQUIREMENTS = /^(requirements([-_.](dev|tests?))?|(dev|test)-requirements|requirements\/(dev|tests?))\.txt$/;

/** A manifest that cannot be read says nothing here. Its own tool will name the fault. */
function parsed<Value>(parse: (text: string) => unknown, text: string): Partial<Value> {
  try {
    return (parse(text.replace(/^\uFEFF/, "")) ?? {}) as Partial<Value>;
  } catch {
    return {};
  }
}

function packageIn(folder: Folder, path: string) {
  return parsed<{ scripts: Record<string, string>; workspaces: unknown }>(JSON.parse, folder.text(path));
}

export function nodeChecks(folder: Folder, tool: string): string[] {
  const isCheck = (path: string, name: string): boolean => {
    const script = packageIn(folder, path).scripts?.[name];
    return typeof script === "string" && !NO_CHECK.test(script);
  };
  // `bun test` is Bun's own test runner, and not the script.
  const run = (name: string): string => (name === "test" && tool !== "bun" ? `${tool} test` : `${tool} run ${name}`);
  const { scripts = {} } = packageIn(folder, "package.json");
  const own = NODE_SCRIPTS.filter((name) => isCheck("package.json", name)).map(
    (name) => WATCHERS.find(([script]) => script.test(scripts[name] ?? ""))?.[1](run(name), tool) ?? run(name),
  );
  const isWorkspace = packageIn(folder, "package.json").workspaces || folder.has("pnpm-workspace.yaml");
  if (!isWorkspace || isCheck("package.json", "test")) return own;
  if (!folder.manifests.some((path) => path.endsWith("/package.json") && isCheck(path, "test"))) return own;
  const inEachPackage: Record<string, string> = {
    npm: "npm test --workspaces --if-present",
    pnpm: "pnpm -r test",
    yarn: isYarn1(folder) ? "yarn workspaces run test" : "yarn workspaces foreach -A run test",
    bun: "bun run --filter '*' test",
  };
  return [...own, inEachPackage[tool] as string];
}

export function isManagedBy(folder: Folder, tool: string): boolean {
  return new RegExp(`"packageManager"\\s*:\\s*"${tool}`).test(folder.text("package.json"));
}

export function isYarn1(folder: Folder): boolean {
  const hasNewLockFile = folder.text("yarn.lock").includes("__metadata:");
  return !hasNewLockFile && !folder.has(".yarnrc.yml") && !isManagedBy(folder, "yarn@[2-9]");
}

type Lists = Record<string, unknown[]>;

interface PyProject {
  project: { "optional-dependencies"?: Lists };
  "build-system": object;
  "dependency-groups": Lists;
}

const pyprojectIn = (folder: Folder) => parsed<PyProject>(parseToml, folder.text("pyproject.toml"));

/** The extra and the dependency group that hold what the tests need. */
function testDependencies(folder: Folder): { extra?: string; group?: string } {
  const { project, "dependency-groups": groups } = pyprojectIn(folder);
  const chosen = (lists: Lists = {}): string | undefined => {
    const present = TEST_EXTRAS.filter((name) => lists[name]);
    return present.find((name) => /\bpytest\b/.test(String(lists[name]))) ?? present[0];
  };
  return { extra: chosen(project?.["optional-dependencies"]), group: chosen(groups) };
}

/** By itself uv installs no extra, and only the group `dev`. */
export function uvTestOptions(folder: Folder): string {
  const { extra, group = "dev" } = testDependencies(folder);
  return (extra ? ` --extra ${extra}` : "") + (group === "dev" ? "" : ` --group ${group}`);
}

export function poetryInstall(folder: Folder): string {
  const { extra } = testDependencies(folder);
  return `poetry install${extra ? ` --extras ${extra}` : ""}`;
}

/** The project itself, with whatever it declares for its tests. */
export function pipInstall(folder: Folder): string | undefined {
  const pyproject = pyprojectIn(folder);
  const { extra, group } = testDependencies(folder);
  const isPackage = pyproject.project || pyproject["build-system"] || folder.has("setup.py");
  const wanted = [
    ...(isPackage ? [extra ? `-e '.[${extra}]'` : "-e ."] : []),
    ...(group && !extra ? [`--group ${group}`] : []),
    ...folder.manifests.filter((path) => REQUIREMENTS.test(path)).map((path) => `-r ${path}`),
  ];
  return wanted.length > 0 ? `python -m pip install ${wanted.join(" ")}` : undefined;
}

export function pythonChecks(folder: Folder, run: string): string[] {
  const tests = ["tests", "test"].find((name) => folder.has(name));
  const usesPytest =
    ["pytest.ini", "conftest.py", `${tests}/conftest.py`].some((path) => folder.has(path)) ||
    ["tox.ini", ...folder.manifests].some((path) => /\bpytest\b/.test(folder.text(path)));
  if (usesPytest) return [`${run}python -m pytest`];
  if (folder.has("manage.py")) return [`${run}python manage.py test`];
  if (!tests) return [];
  return [`${run}python -m unittest discover${folder.has(`${tests}/__init__.py`) ? "" : ` -s ${tests}`}`];
}

/** A daemon would serve several worktrees, and is stopped with the first command that ends. */
export function gradleProgram(folder: Folder): string {
  return `${folder.has("gradlew") ? "./gradlew" : "gradle"} --no-daemon`;
}

export function rubyChecks(folder: Folder): string[] {
  if (folder.has(".rspec") || /\brspec/.test(folder.text("Gemfile"))) return ["bundle exec rspec"];
  if (folder.has("bin/rails")) return ["bin/rails test"];
  return folder.has("Rakefile") ? [folder.has("test") ? "bundle exec rake test" : "bundle exec rake"] : [];
}

export function makeChecks(folder: Folder): string[] {
  const rules = ["GNUmakefile", "makefile", "Makefile"].map((name) => folder.text(name)).find(Boolean) ?? "";
  const target = ["test", "check", "tests"].find((name) =>
    new RegExp(`^([\\w.-]+ +)*${name}( +[\\w.-]+)* *:(?!=)`, "m").test(rules),
  );
  // The first target of any other Makefile may well deploy or install.
  return target ? [`make ${target}`] : /\b(CC|CXX|CFLAGS|CXXFLAGS|gcc|clang)\b/.test(rules) ? ["make"] : [];
}
