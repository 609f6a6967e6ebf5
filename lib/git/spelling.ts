import { isGlob, matches } from "../protocol/globs.ts";
import type { ObjectReader } from "./objects.ts";
import { filesUnder, folderAt, nameOf } from "./trees.ts";

/**
 * A typed path or pattern with its accents composed (NFC), as editors and agents write new names. Git compares bytes,
 * so a name that the tree or `uncommitted` holds in another form keeps that form.
 */
export async function spelledAsIn(
  objects: ObjectReader,
  tree: string,
  typed: string,
  uncommitted: readonly string[] = [],
): Promise<string> {
  if (typed.normalize("NFC") === typed.normalize("NFD")) return typed;
  if (typed.startsWith("!")) return `!${await spelledAsIn(objects, tree, typed.slice(1), uncommitted)}`;
  const segments = typed.split("/");
  let folder = "";
  for (const [depth, segment] of segments.entries()) {
    const prefix = folder && `${folder}/`;
    if (isGlob(segment) || segment.includes("{")) {
      const forms = ["NFC", "NFD"].map((form) => prefix + segments.slice(depth).join("/").normalize(form));
      const files = forms[0] === forms[1] ? [] : await filesUnder(objects, tree, folder);
      return forms.find((form) => files.some(({ path }) => matches(form, path))) ?? (forms[0] as string);
    }
    const names = [
      ...Array.from((await folderAt(objects, tree, folder)).keys(), nameOf),
      ...uncommitted.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length).split("/", 1) : [])),
    ];
    const composed = segment.normalize("NFC");
    const held = names.includes(segment) ? segment : names.find((name) => name.normalize("NFC") === composed);
    folder = prefix + (held ?? composed);
  }
  return folder;
}
