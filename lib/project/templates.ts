import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { TeamError } from "../messages/errors.ts";
import { namesIn, packagePath } from "../system/files.ts";

export const DEFAULT_TEMPLATE = "default";

/** A template's files, by their paths inside the state folder. */
export function templateFiles(name: string): Map<string, Buffer> {
  const known = namesIn(packagePath("templates"));
  if (!known.includes(name)) throw new TeamError("UNKNOWN_TEMPLATE", { name, known });
  const folder = packagePath("templates", name);
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}
