import type { RoleClass } from "../../generated/types.ts";
import { packagePath } from "../../system/files.ts";
import { readSource } from "../reading/source.ts";
import { type Role, readRole } from "./role-file.ts";

export interface NewRole {
  name: string;
  /** Default: reviewer, the class that can do least. */
  class?: RoleClass;
  description?: string;
  scope?: string[];
  aliases?: string[];
}

/** The role of a class that `team init` would write. */
export function builtInRole(roleClass: RoleClass): Role {
  return readRole(readSource(packagePath("templates", "default", "roles", `${roleClass}.md`), `${roleClass}.md`));
}

/** An agent file that starts from its class's template. JSON is YAML, so any text stays one value. */
export function roleText({ name, class: roleClass = "reviewer", description, scope, aliases }: NewRole): string {
  const template = builtInRole(roleClass);
  const fields = {
    name,
    description: description ?? template.description,
    role: roleClass,
    tools: template.tools,
    scope,
    aliases,
  };
  const scalar = (text: string): string =>
    /^\p{L}[\p{L}\p{N} ._/-]*$/u.test(text) && !/^(null|true|false)$/i.test(text) ? text : JSON.stringify(text);
  const front = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${Array.isArray(value) ? `[${value.map(scalar).join(", ")}]` : scalar(value)}`,
  );
  return ["---", ...front, "---", "", template.prompt, ""].join("\n");
}
