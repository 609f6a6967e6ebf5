import { join } from "node:path";
import { schema } from "../generated/role.js";
import type { FrozenRole } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { STATE_FOLDER } from "../protocol/layout.ts";
import { sha256 } from "../protocol/pins.ts";
import { suggestion } from "../protocol/suggest.ts";
import { namesIn } from "../system/files.ts";
import type { Project } from "./config.ts";
import { invalidFile, readSource } from "./documents.ts";
import { readMarkdown } from "./front-matter.ts";
import { schemaProblems, tidy } from "./validation.ts";

const ROLES_FOLDER = `${STATE_FOLDER}/roles`;

export interface Roster {
  roles: FrozenRole[];
}

export function loadRoster(project: Project): Roster {
  const files = namesIn(join(project.root, ROLES_FOLDER)).filter((name) => name.endsWith(".md"));
  return { roles: files.map((name) => readRole(project, name)) };
}

function readRole({ root, config }: Project, fileName: string): FrozenRole {
  const file = `${ROLES_FOLDER}/${fileName}`;
  const { data = {}, body } = readMarkdown(readSource(join(root, file), file));
  const front = tidy(data, schema.outline);
  if (!schema.validate(front)) throw invalidFile(file, schemaProblems(schema, front));
  const name = front.name ?? fileName.slice(0, -".md".length);
  const override = config.roles?.[name];
  return {
    ref: name,
    id: `ROLE-${sha256(name).slice(0, 12)}`,
    name,
    class: override?.class ?? front.role ?? "reviewer",
    prompt: body.trim(),
    tools: front.tools,
    host: override?.host ?? front.host,
    model: override?.model ?? front.model,
  };
}

/** The role that a plan means by a name, as a run freezes it; or why there is none. */
export function resolveRole({ roles }: Roster, reference: string): FrozenRole | Problem {
  const names = roles.map((role) => role.name);
  return (
    roles.find((role) => role.name === reference) ??
    problem("UNKNOWN_ROLE", { role: reference, hint: suggestion(reference, names) })
  );
}
