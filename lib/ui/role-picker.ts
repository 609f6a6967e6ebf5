import { basename } from "node:path";
import type { Team } from "../clone/team.ts";
import { rosterOf } from "../commands/configure/roster.ts";
import { say } from "../messages/catalogue.ts";
import { mentionOf } from "../project/roles/names.ts";
import { oneLine } from "../protocol/text.ts";
import { htmlDocument } from "./html-document.ts";

/** All that the picker knows of a role. Prompts stay out of a file that may be passed around. */
export interface PickerRole {
  name: string;
  /** What the picker inserts. It names this role and no other. */
  mention: string;
  aliases: string[];
  description: string;
}

export async function pickerRoles(team: Team): Promise<PickerRole[]> {
  const { roles } = await rosterOf(team);
  return roles.map((role) => ({
    name: oneLine(role.name),
    mention: mentionOf(role),
    aliases: role.aliases.map((alias) => oneLine(alias)),
    description: oneLine(role.description ?? "", 200),
  }));
}

/** The role picker as one file, which can reach no network. */
export async function rolePanel(team: Team): Promise<string> {
  const project = basename(team.checkout);
  const data = { project, roles: await pickerRoles(team) };
  return htmlDocument({ title: `${say("picker.title")} · ${project}`, script: "panel", data });
}
