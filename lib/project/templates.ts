import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { say } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { STATE_FOLDER } from "../protocol/paths.ts";
import { ifPresent, namesIn, packagePath } from "../system/files.ts";
import { readWorkflow } from "./workflows/workflow.ts";

export const DEFAULT_TEMPLATE = "default";

/** What belongs to one project alone: its identity, its hosts' commands, its grants, its set-up and its runs. */
const NOT_COPIED = new Set(["project.json", "authorization.json", "setup.json", "runs", "landed", "node_modules"]);

export interface Template {
  name: string;
  description: string;
  roles: string[];
  steps: string[];
}

const shippedNames = (): string[] =>
  namesIn(packagePath("templates"))
    .filter((name) => !/^[_.]/.test(name))
    .sort();

const isFolder = (path: string): boolean => ifPresent(() => statSync(path))?.isDirectory() ?? false;

/** The templates that ship with the package. */
export function listTemplates(): Template[] {
  return shippedNames().map((name) => {
    const folder = packagePath("templates", name);
    const workflow = readWorkflow(folder);
    return {
      name,
      description: workflow?.description ?? say("workflow.default"),
      roles: filesIn(folder, "roles").map((path) => path.replace(/^.*\/|\.md$/g, "")),
      steps: [...(workflow?.steps.keys() ?? [])],
    };
  });
}

/** A template's files, by their paths inside the state folder. `name` is one that ships, or a folder from `cwd`. */
export function templateFiles(name: string, cwd = "."): Map<string, Buffer> {
  const known = shippedNames();
  const shipped = known.find((each) => each === name.trim().toLowerCase());
  const given = shipped ? packagePath("templates", shipped) : resolve(cwd, name);
  if (!name.trim() || !isFolder(given)) throw new TeamError("UNKNOWN_TEMPLATE", { name, known });
  // Another project's checkout serves as well as its state folder.
  const folder = isFolder(join(given, STATE_FOLDER)) ? join(given, STATE_FOLDER) : given;
  if (!readWorkflow(folder, name) && !isFolder(join(folder, "roles")))
    throw new TeamError("NOT_A_TEMPLATE", { folder: name });
  return new Map(filesIn(folder, "").map((path) => [path, readFileSync(join(folder, path))]));
}

/** Hidden files and links are left out: what is copied gets committed, and they are where secrets lie. */
function filesIn(root: string, folder: string): string[] {
  const entries = ifPresent(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
  return entries
    .flatMap((entry) => {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.name.startsWith(".") || NOT_COPIED.has(path)) return [];
      return entry.isDirectory() ? filesIn(root, path) : entry.isFile() ? path : [];
    })
    .sort();
}
