import { folded, oneLine } from "../../protocol/text.ts";
import type { Role } from "../roles/role-file.ts";

/** The start of the ids that are made from another. It leaves room for a role's name. */
export function idPrefix(id: string): string {
  return `${oneLine(id, 32).replace(/[.…]+$/, "")}-`;
}

/** A task id that says whose task it is and is not in `taken`, which it joins. */
export function taskIdFor(prefix: string, { name }: Pick<Role, "name">, taken: Set<string>): string {
  const slug = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["role"];
  const base = oneLine(idPrefix(prefix) + slug.join("-"), 58).replace(/[-…]+$/, "");
  let id = base;
  for (let count = 2; taken.has(folded(id)); count++) id = `${base}-${count}`;
  taken.add(folded(id));
  return id;
}
