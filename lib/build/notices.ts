import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { RolldownOutput } from "rolldown";

const PACKAGE_FOLDER = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

/** The licence of every package whose code is inside the bundles. */
export function thirdPartyNotices(bundles: RolldownOutput[]): string {
  const folders = new Map<string, string>();
  for (const chunk of bundles.flatMap((bundle) => bundle.output)) {
    for (const id of chunk.type === "chunk" ? chunk.moduleIds : []) {
      const [folder, name] = PACKAGE_FOLDER.exec(id) ?? [];
      if (folder && name) folders.set(name, folder);
    }
  }
  return [...folders]
    .sort()
    .map(([name, folder]) => {
      const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
      return [`# ${name}`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
    })
    .join("\n\n");
}
