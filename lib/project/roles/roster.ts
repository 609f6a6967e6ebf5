import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { FrozenRole, ProjectConfig, RunHeader } from "../../generated/types.ts";
import { hasCode, isFileFault, type Problem, problem, TeamError } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { PROJECT_FILE } from "../../protocol/paths.ts";
import { folded } from "../../protocol/text.ts";
import { ifPresent } from "../../system/files.ts";
import type { Project } from "../config.ts";
import { invalidFile, readSource, SIZE_LIMITS } from "../reading/source.ts";
import type { Roster } from "./names.ts";
import { bare, resolveRole, rolesNamed } from "./names.ts";
import {
  globProblems,
  isGenerated,
  isRoleFile,
  ROLE_FOLDERS,
  type Role,
  readRole,
  roleId,
  scopeGlob,
  stemOf,
} from "./role-file.ts";

/** Every role of a checkout. It need not be a project yet. */
export function loadRoster({
  root,
  settings = root,
  config,
}: Pick<Project, "root" | "settings"> & { config?: Pick<ProjectConfig, "roles"> }): Roster {
  const roster: Roster = { roles: [], problems: [], unreadable: [] };
  const realRoot = realpathSync(settings);
  for (const { file, real } of agentFiles(realRoot)) {
    let text = "";
    try {
      // A role's prompt is committed with each run that uses it.
      if (!isWithin(real, realRoot)) throw invalidFile(file, [problem("ROLE_LINKED_OUTSIDE")]);
      text = textOf(real, file);
      if (!isGenerated(text)) roster.roles.push(readRole({ file, text }));
    } catch (error) {
      const declared = /^name:[ \t"']*(.*?)["']?\s*$/m.exec(text)?.[1];
      const names = declared ? [declared, stemOf(file)] : [stemOf(file)];
      roster.unreadable.push({
        file,
        names,
        hasScope: /^\s*scope\s*:/im.test(text),
        problems: problemsOf(file, error),
      });
    }
  }
  tellDuplicatesApart(roster.roles);
  applyOverrides(roster, config?.roles ?? {});
  roster.problems = roster.unreadable.flatMap(({ problems }) => problems);
  return roster;
}

/** All that a run keeps of a role. */
export function freezeRole({ ref, id, name, class: roleClass, prompt, tools, host, model }: Role): FrozenRole {
  return { ref, id, name, class: roleClass, prompt, tools, host, model };
}

/** The role of a run that a name means, if it has one. Its file may have changed or gone since the run began. */
export function frozenRoleNamed(
  project: Pick<Project, "root"> & Partial<Project>,
  { roles }: RunHeader,
  name: string,
): FrozenRole | undefined {
  const [only, other] = roles.filter((role) => [role.ref, role.name, role.id].map(folded).includes(folded(bare(name))));
  if (only && !other) return only;
  const found = resolveRole(loadRoster(project), name);
  if (!("code" in found)) return roles.find(({ id }) => id === found.id);
  if (found.code === "UNKNOWN_ROLE") return undefined;
  throw new TeamError("ROLE_NOT_RESOLVED", { role: name }, { problems: [found] });
}

/** One system call fewer and no buffer, which counts at a thousand files. A doubtful file is read again, for its error. */
function textOf(path: string, file: string): string {
  const text = readFileSync(path, { encoding: "utf8" });
  return text.length > SIZE_LIMITS.other || text.startsWith("\ufeff") || text.includes("\ufffd")
    ? readSource(path, file).text
    : text;
}

function problemsOf(file: string, error: unknown): Problem[] {
  if (isFileFault(error)) return error.problems;
  if (!hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP")) throw error;
  return [{ ...problem("ROLE_FILE_CLOSED"), file }];
}

/** Each agent file with its real path. One that links make visible in two places counts once. */
function agentFiles(root: string): { file: string; real: string }[] {
  const found: ReturnType<typeof agentFiles> = [];
  const seen = new Set<string>();
  const links: string[] = [];
  const visit = (path: string, real: string, isFolder: boolean): void => {
    if (seen.has(real) || !(isFolder || isRoleFile(path))) return;
    seen.add(real);
    if (!isFolder || !isWithin(real, root)) return void found.push({ file: path, real });
    for (const entry of readdirSync(real, { withFileTypes: true })) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isSymbolicLink()) links.push(`${path}/${entry.name}`);
      else if (entry.isFile() || entry.isDirectory())
        visit(`${path}/${entry.name}`, `${real}/${entry.name}`, entry.isDirectory());
    }
  };
  for (const folder of ROLE_FOLDERS) {
    const real = ifPresent(() => realpathSync(join(root, folder)));
    if (real === join(root, folder)) visit(folder, real, statSync(real).isDirectory());
    else if (real) links.push(folder);
  }
  for (const link of links) {
    const real = targetOf(join(root, link));
    visit(link, real ?? join(root, link), real !== undefined && statSync(real).isDirectory());
  }
  found.sort((one, other) => (one.file < other.file ? -1 : 1));
  return ROLE_FOLDERS.flatMap((folder) => found.filter(({ file }) => isWithin(file, folder)));
}

function targetOf(link: string): string | undefined {
  try {
    return realpathSync(link);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EACCES")) return undefined;
    throw error;
  }
}

/** Namesakes go by their files. None keeps the name's id, or it could inherit a grant that was meant for another. */
function tellDuplicatesApart(roles: Role[]): void {
  const counts = new Map<string, number>();
  for (const { name } of roles) counts.set(folded(name), (counts.get(folded(name)) ?? 0) + 1);
  for (const role of roles) {
    if (counts.get(folded(role.name)) !== 1) Object.assign(role, { ref: role.file, id: roleId(role.file) });
  }
}

function applyOverrides(roster: Roster, overrides: NonNullable<ProjectConfig["roles"]>): void {
  for (const [key, { class: roleClass, scope, host, model }] of Object.entries(overrides)) {
    const globs = scope?.map(scopeGlob);
    const problems = globProblems(globs ?? []);
    if (problems.length > 0) throw invalidFile(PROJECT_FILE, problems);
    for (const role of rolesNamed(roster, key)) {
      if (roleClass) Object.assign(role, { class: roleClass, classFrom: "project" } satisfies Partial<Role>);
      role.scope = globs ?? role.scope;
      role.host = host ?? role.host;
      role.model = model ?? role.model;
    }
  }
}
