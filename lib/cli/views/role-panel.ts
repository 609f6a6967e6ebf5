import { localPath } from "../../clone/local.ts";
import type { Team } from "../../clone/team.ts";
import { rolePanel } from "../../ui/role-picker.ts";
import type { Output } from "../command.ts";
import { documentOutput, formatFrom } from "./document-output.ts";

export async function rolePanelOutput(
  team: Team,
  flags: { output?: string; force?: boolean },
  usageError: (message: string) => never,
): Promise<Output> {
  formatFrom({ html: [".html", ".htm"] }, flags, usageError);
  const file = flags.output ? flags : { output: localPath(team.repo, "roles.html"), force: true };
  return documentOutput(await rolePanel(team), file);
}
