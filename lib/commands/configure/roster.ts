import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { requirePerson, type Team } from "../../clone/team.ts";
import { projectFiles } from "../../git/branch.ts";
import { type Problem, TeamError } from "../../messages/errors.ts";
import { findProject } from "../../project/config.ts";
import { withAliases } from "../../project/roles/aliases.ts";
import type { Roster } from "../../project/roles/names.ts";
import { requireRole, rolesNamed } from "../../project/roles/names.ts";
import { type NewRole, roleText } from "../../project/roles/new-role.ts";
import { ROLES_FOLDER, type Role, readRole } from "../../project/roles/role-file.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { folded, oneLine } from "../../protocol/text.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";

/** A role as the commands print it. `tools` and `handoff_to` are null where the file sets no limit. */
export type RoleView = Omit<Role, "tools" | "handoff_to" | "prompt" | "extra" | "lines"> & {
  tools: string[] | null;
  handoff_to: string[] | null;
};

/** Agent files are read where they lie, so a repository has roles before it has a project. */
export async function rosterOf({ repo, checkout }: Team): Promise<Roster & { overrides: string[] }> {
  const project = await findProject(repo, checkout);
  const overrides = Object.keys(project?.config.roles ?? {});
  return Object.assign(loadRoster(project ?? { root: checkout }), { overrides });
}

function viewOf({ tools, handoff_to, prompt, extra, lines, ...role }: Role): RoleView {
  return { ...role, tools: tools ?? null, handoff_to: handoff_to ?? null };
}

export async function listRoles(team: Team): Promise<{ roles: RoleView[]; problems: Problem[] }> {
  const { roles, problems } = await rosterOf(team);
  return { roles: roles.map(viewOf), problems };
}

export async function showRole(team: Team, name: string): Promise<RoleView & Pick<Role, "prompt" | "extra">> {
  const role = requireRole(await rosterOf(team), name);
  return { ...viewOf(role), prompt: role.prompt, extra: role.extra };
}

export async function lintRoles(team: Team): Promise<{ roles: RoleView[]; problems: Problem[] }> {
  const [roster, paths] = await Promise.all([rosterOf(team), projectFiles(team.repo)]);
  const { lintRoster } = await import("../../project/roles/lint.ts");
  const { ROUTING_FILE } = await import("../../project/roles/routing-rules.ts");
  const rules = readIfPresent(join(team.checkout, ROUTING_FILE));
  return {
    roles: roster.roles.map(viewOf),
    problems: lintRoster(roster, { paths, rules, overrides: roster.overrides }),
  };
}

/** A name as it is stored, and as it names a file. */
function usableName(typed: string): { name: string; stem: string } {
  const name = oneLine(typed).replace(/^@/, "");
  const stem = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 60);
  if (!stem || /^(auto|readme)$/.test(stem) || /[{}]/.test(name)) throw new TeamError("BAD_ROLE_NAME", { name });
  return { name, stem };
}

/** Writes a new agent file, and leaves it to the user to edit and commit. */
export async function addRole(team: Team, wanted: NewRole): Promise<RoleView> {
  requirePerson(team, "roles add");
  const { name, stem } = usableName(wanted.name);
  const file = `${ROLES_FOLDER}/${stem}.md`;
  const roster = await rosterOf(team);
  for (const each of [name, ...(wanted.aliases ?? [])]) {
    const [holder] = rolesNamed(roster, each);
    if (holder) throw new TeamError("ROLE_EXISTS", { name: each, file: holder.file });
  }
  if (existsSync(join(team.checkout, file))) throw new TeamError("ROLE_EXISTS", { name, file });
  const handoffTo = wanted.handoffTo?.map((each) => (each === "*" ? each : requireRole(roster, each).ref));
  const text = roleText({ ...wanted, name, handoffTo });
  const role = readRole({ file, text });
  replaceFile(join(team.checkout, file), text);
  return viewOf(role);
}

/** Adds short names to a role's own file, and leaves it to the user to commit. */
export async function aliasRole(team: Team, options: { role: string; aliases: string[] }): Promise<RoleView> {
  requirePerson(team, "roles alias");
  const roster = await rosterOf(team);
  const role = requireRole(roster, options.role);
  const aliases = [...role.aliases];
  for (const { name } of options.aliases.map(usableName)) {
    const holder = rolesNamed(roster, name).find((other) => other !== role);
    if (holder) throw new TeamError("ROLE_EXISTS", { name, file: holder.file });
    if (![role.name, ...aliases].map(folded).includes(folded(name))) aliases.push(name);
  }
  if (aliases.length > role.aliases.length) {
    const path = join(team.checkout, role.file);
    if (!existsSync(path)) throw new TeamError("FILE_MISSING", { file: role.file });
    // Written in place, so that a link stays a link and the file keeps its mode.
    writeFileSync(path, withAliases({ file: role.file, text: readFileSync(path, "utf8") }, aliases));
  }
  return viewOf({ ...role, aliases });
}
