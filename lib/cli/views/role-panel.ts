import { localPath } from "../../runs/store/local.ts";
import type { Team } from "../../runs/team.ts";
import { rolePanel } from "../../ui/role-picker.ts";
import type { Output } from "../command.ts";
import { documentOutput } from "./document-output.ts";

export async function rolePanelOutput(team: Team, output = localPath(team.repo, "roles.html")): Promise<Output> {
  return documentOutput(await rolePanel(team), output);
}
