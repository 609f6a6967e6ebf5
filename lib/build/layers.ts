// Holds the order of the folders in lib/, and forbids import cycles between files. `npm run lint` runs it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { parseSync, Visitor } from "rolldown/utils";

/** A folder may import its own files and those of earlier rows. Folders in one row do not import each other. */
const LAYERS = [
  ["generated"],
  ["messages"],
  ["system", "protocol"],
  ["git"],
  ["project"],
  ["clone"],
  ["history"],
  ["verify"],
  ["git-hooks"],
  ["worktrees"],
  ["journal"],
  ["commands"],
  ["agents"],
  ["mcp", "ui", "index.ts"],
  ["cli"],
  ["build"],
];

/** The rules are pure, so they may load no module that reaches files or processes. */
const PURE_MODULES = ["node:crypto", "node:path", "node:util"];

/** The table of commands is generated, but it is the command line's. */
const folderOf = (file: string): string => (file === "generated/commands.ts" ? "cli" : (file.split("/")[0] as string));
const rowOf = (file: string): number => LAYERS.findIndex((row) => row.includes(folderOf(file)));

/** Every import counts: of a value or a type, at the top or inside a function. */
function specifiersIn(path: string): string[] {
  const found: string[] = [];
  const note = ({ source }: { source?: object | null }): void => {
    if (source && "value" in source) found.push(String(source.value));
  };
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
    TSImportType: note,
  }).visit(parseSync(path, readFileSync(path, "utf8")).program);
  return found;
}

function cyclesIn(imports: Map<string, string[]>): string[] {
  const cycles: string[] = [];
  const seen = new Set<string>();
  const visit = (file: string, trail: string[]): void => {
    if (trail.includes(file)) cycles.push(`cycle: ${[...trail.slice(trail.indexOf(file)), file].join(" -> ")}`);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of new Set(imports.get(file))) visit(next, [...trail, file]);
  };
  for (const file of imports.keys()) visit(file, []);
  return cycles;
}

function layerProblems(root: string): string[] {
  const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(
    (file) => /\.tsx?$/.test(file) && !file.startsWith("generated/"),
  );
  const problems: string[] = [];
  const imports = new Map<string, string[]>();
  for (const file of files.sort()) {
    const specifiers = specifiersIn(join(root, file));
    const targets = specifiers
      .filter((each) => each.startsWith("."))
      .map((each) => normalize(join(dirname(file), each)))
      .filter((each) => !each.startsWith(".."));
    imports.set(file, targets);
    if (rowOf(file) < 0) problems.push(`${file} is in no layer`);
    for (const target of targets.filter((each) => folderOf(each) !== folderOf(file) && rowOf(each) >= rowOf(file)))
      problems.push(`${file} imports ${target}, which is not below it`);
    for (const name of folderOf(file) === "protocol" ? specifiers : [])
      if (name.startsWith("node:") && !PURE_MODULES.includes(name)) problems.push(`${file} imports ${name}`);
  }
  return [...problems, ...cyclesIn(imports)];
}

const problems = layerProblems(process.argv[2] ?? "lib");
if (problems.length > 0) {
  process.stderr.write(`${problems.join("\n")}\nSee the layers in docs/architecture.md.\n`);
  process.exitCode = 1;
}
