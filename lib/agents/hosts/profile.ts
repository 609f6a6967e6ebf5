// What `team setup` needs to know of a host: where it looks for what, and in which form.

import { isAbsolute } from "node:path";
import { shellWord } from "../../messages/catalogue.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Setting } from "../setup/json-settings.ts";
import { withFrontMatter } from "../setup/stamp.ts";
import type { Agent, HostCommand } from "../setup/texts.ts";

type File = [path: string, text: string];

export interface Profile {
  skills: string;
  /** The folder whose role files the host reads as they are. */
  ownRoles?: string;
  /** Absent where the host has no agent files in a project. */
  agent?(agent: Agent): File;
  command(command: HostCommand): File;
  /** A person cannot call a skill by its name, so the review skill gets a command too. */
  hidesSkills?: boolean;
  settings(program: string, exists: (path: string) => boolean): Setting[];
  tomlServer?(program: string): { file: string; server: object };
  plugin?(program: string): File;
}

/** A host that `team setup` can prepare. */
export interface Prepared {
  profile: Profile;
}

export const SHARED_SKILLS = ".agents/skills";
/** A handoff waits for the task's checks, and a form for the person. */
export const MANAGER_TIMEOUT_SECONDS = 3600;

/** A relative program is looked for from the user's checkout, since an attempt's worktree has no node_modules. */
export function guardLine(program: string): string {
  const isRelative = program.includes("/") && !isAbsolute(program);
  return `${isRelative ? '"$(git rev-parse --git-common-dir)"/../' : ""}${shellWord(program)} guard`;
}

export function hook(file: string, event: string, matcher: string, program: string): Setting {
  const command = guardLine(program);
  return {
    file,
    in: `hooks.${event}`,
    value: { matcher, hooks: [{ type: "command", command }] },
    isOwn(item) {
      const { hooks } = (item ?? {}) as { hooks?: { command?: string }[] };
      return hooks?.length === 1 && hooks[0]?.command === command;
    },
  };
}

export function markdownCommand(folder: string, command: HostCommand): File {
  const fields = { description: oneLine(command.description) };
  return [`${folder}/${command.name}.md`, withFrontMatter(fields, command.text("$ARGUMENTS"))];
}

/** For a host without commands of its own. `called` is how a person names the skill there. */
export function skillCommand(folder: string, called: string, { name, description, text }: HostCommand): File {
  const fields = { name, description: `Use only when the person names ${called}. ${oneLine(description)}` };
  return [`${folder}/${name}/SKILL.md`, withFrontMatter(fields, text(`What they wrote beside ${called}.`))];
}
