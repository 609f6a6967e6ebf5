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
  /** The roles that may follow it. Default: any. */
  handoffTo?: string[];
}

/** The role of a class that `team init` would write. */
export function builtInRole(roleClass: RoleClass): Role {
  return readRole(readSource(packagePath("templates", "default", "roles", `${roleClass}.md`), `${roleClass}.md`));
}

const NOTES: Record<string, string> = {
  scope: "globs of the changes that call for this role",
  handoff_to: 'the roles that may follow it: "*" for any, [] for none',
};

/** An agent file that starts from its class's template. */
export function roleText({
  name,
  class: roleClass = "reviewer",
  description,
  scope = [],
  aliases,
  handoffTo = ["*"],
}: NewRole): string {
  const template = builtInRole(roleClass);
  const fields = {
    name,
    description: description ?? template.description,
    role: roleClass,
    tools: template.tools,
    scope,
    handoff_to: handoffTo,
    aliases,
  };
  const front = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : fieldLine(key, value) + (NOTES[key] ? ` # ${NOTES[key]}` : ""),
  );
  return ["---", ...front, "---", "", template.prompt, ""].join("\n");
}

/** One key of an agent file. JSON is YAML, so any text stays one value. */
export function fieldLine(key: string, value: string | string[]): string {
  const scalar = (text: string): string =>
    /^\p{L}[\p{L}\p{N} ._/-]*$/u.test(text) && !/^(null|true|false)$/i.test(text) ? text : JSON.stringify(text);
  return `${key}: ${Array.isArray(value) ? `[${value.map(scalar).join(", ")}]` : scalar(value)}`;
}
