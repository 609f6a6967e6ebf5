import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockPath, requirePerson, type Team } from "../../clone/team.ts";
import { schema } from "../../generated/setup.js";
import type { AddedSetting, HostSetup, SetupRecord } from "../../generated/types.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { type Project, requireOwnProject } from "../../project/config.ts";
import { readDocument } from "../../project/reading/parse.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { workflowCommands } from "../../project/workflows/workflow.ts";
import { isWithin } from "../../protocol/globs.ts";
import { STATE_FOLDER, storedJson } from "../../protocol/paths.ts";
import { withLock } from "../../system/lock.ts";
import { findProgram } from "../../system/places.ts";
import { SETUP_HOSTS, type SetupHost } from "../hosts/built-in.ts";
import { addSetting, removeSetting, type Setting } from "./json-settings.ts";
import { type FileChange, lineEndOf, PendingEdits } from "./pending-edits.ts";
import { intactStamp, stamped } from "./stamp.ts";
import { addTomlServer, hasOwnTomlServer, removeTomlServer, withMarkdownBlock } from "./text-blocks.ts";
import { agentsOf, hostText, managerFiles, REVIEW_COMMAND, skillFile, stepCommand } from "./texts.ts";

const RECORD_FILE = `${STATE_FOLDER}/setup.json`;
const AGENTS_FILE = "AGENTS.md";
const LOCAL_PROGRAM = "./node_modules/.bin/team";

export interface SetupOptions {
  host: SetupHost;
  remove?: boolean;
  /** How the host starts team. Default: as before; else the project's own copy, if it has one; else `team`. */
  program?: string;
  /** Writes nothing. */
  dryRun?: boolean;
}

export interface SetUp {
  host: SetupHost;
  changes: FileChange[];
  /** What was left as it is because it is the user's, and what will not work yet. */
  notes: Problem[];
}

interface Work {
  project: Project;
  host: SetupHost;
  edits: PendingEdits;
  notes: Problem[];
}

/** Brings a host's project files up to date, or takes out what was added. It commits nothing. */
export async function setup(team: Team, { host, remove, program: named, dryRun }: SetupOptions): Promise<SetUp> {
  requirePerson(team, "setup");
  const project = await requireOwnProject(team.repo, team.checkout);
  return withLock(lockPath(team, "setup"), async () => {
    const work: Work = { project, host, edits: new PendingEdits(project.root), notes: [] };
    const { edits, notes } = work;
    // Read first, so written first and removed last: after a crash, the record names all that may be there.
    const text = edits.read(RECORD_FILE);
    const record: SetupRecord = text === undefined ? {} : await readDocument({ file: RECORD_FILE, text }, schema);
    const { [host]: earlier, ...others } = record;
    const program =
      named ?? earlier?.program ?? (existsSync(join(project.root, LOCAL_PROGRAM)) ? LOCAL_PROGRAM : "team");
    const isUndone = earlier && (remove || earlier.program !== program);
    if (isUndone) removeSettings(work, earlier);

    const files = remove ? [] : writeFiles(work, program);
    const needed = [...files, ...Object.values<HostSetup>(others).flatMap((other) => other.files)];
    removeFiles(work, earlier?.files ?? [], needed);
    const settings = remove ? [] : addSettings(work, program, isUndone ? [] : (earlier?.settings ?? []));
    const after = remove ? others : { ...record, [host]: { program, files, settings } };
    const isUsed = Object.keys(after).length > 0;
    edits.write(
      AGENTS_FILE,
      withMarkdownBlock(AGENTS_FILE, edits.read(AGENTS_FILE), isUsed ? hostText("agents-block.md") : undefined),
    );
    if (storedJson(after) !== storedJson(record))
      edits.write(RECORD_FILE, isUsed ? storedJson(after).replaceAll("\n", lineEndOf(text)) : undefined);
    if (!remove && !findProgram(program, project, team.repo.env))
      notes.push(problem("PROGRAM_NOT_FOUND", { program, host }));

    const changes = edits.changes();
    if (!dryRun) edits.apply({ backwards: remove });
    return { host, changes, notes };
  });
}

/** Returns the paths of the files that are team's. */
function writeFiles({ project, host, edits, notes }: Work, program: string): string[] {
  const profile = SETUP_HOSTS[host].profile;
  const { roles, problems } = loadRoster(project);
  notes.push(...problems);
  const { ownRoles } = profile;
  const native = new Set(
    roles.filter(({ file }) => ownRoles && isWithin(edits.placeOf(file), edits.placeOf(ownRoles))),
  );
  const taken = new Set(Array.from(native, ({ name }) => name));
  const agents = agentsOf(
    roles.filter((role) => !native.has(role)),
    host,
  ).filter(({ name }) => !taken.has(name));
  const steps = workflowCommands(project).map(stepCommand);
  // A step of the project's own keeps its name.
  const hasReview = !steps.some(({ name }) => name === REVIEW_COMMAND.name);
  const wanted = [
    ...managerFiles(profile.skills),
    ...(hasReview ? [skillFile(profile.skills, REVIEW_COMMAND.name)] : []),
    ...(profile.agent ? agents.map(profile.agent) : []),
    ...[...steps, ...(hasReview && profile.hidesSkills ? [REVIEW_COMMAND] : [])].map(profile.command),
    ...(profile.plugin ? [profile.plugin(program)] : []),
  ];
  return wanted.flatMap(([path, content]) => {
    const present = edits.read(path);
    const fresh = stamped(path, content);
    if (present !== undefined && !intactStamp(present)) {
      notes.push({ ...problem("FILE_KEPT"), file: path });
      return [];
    }
    if (intactStamp(present ?? "") !== intactStamp(fresh)) edits.write(path, fresh);
    return [path];
  });
}

function removeFiles({ edits, notes }: Work, earlier: string[], needed: string[]): void {
  const places = new Set(needed.map((path) => edits.placeOf(path)));
  for (const path of earlier.filter((each) => !places.has(edits.placeOf(each)))) {
    const present = edits.read(path);
    if (present === undefined || intactStamp(present)) edits.write(path, undefined);
    else if (!notes.some(({ file }) => file === path)) notes.push({ ...problem("FILE_KEPT"), file: path });
  }
}

/** An entry that was added once stays in the file that it went to. */
function settingsOf({ project, host }: Work, program: string, recorded: AddedSetting[]): [Setting, AddedSetting?][] {
  return SETUP_HOSTS[host].profile
    .settings(program, (path) => existsSync(join(project.root, path)))
    .map((setting) => {
      const added = recorded.find((each) => each.in === setting.in);
      return [{ ...setting, file: added?.file ?? setting.file }, added];
    });
}

/** An entry that is there already stays as it is, with whatever the user has made of it. */
function addSettings(work: Work, program: string, recorded: AddedSetting[]): AddedSetting[] {
  const { edits, notes } = work;
  const toml = SETUP_HOSTS[work.host].profile.tomlServer?.(program);
  if (toml) {
    const before = edits.read(toml.file);
    const after = addTomlServer(toml.file, before, toml.server);
    if (after) edits.write(toml.file, after);
    else if (!hasOwnTomlServer(before))
      notes.push({ ...problem("ENTRY_KEPT", { where: "mcp_servers" }), file: toml.file });
  }
  return settingsOf(work, program, recorded).flatMap(([setting, earlier]) => {
    const edit = addSetting(edits.read(setting.file), setting);
    if (edit) edits.write(setting.file, edit.text);
    else if (!earlier && !setting.key)
      notes.push({ ...problem("ENTRY_KEPT", { where: setting.in }), file: setting.file });
    return edit?.added ?? earlier ?? [];
  });
}

function removeSettings(work: Work, { program, settings }: HostSetup): void {
  const { edits } = work;
  const toml = SETUP_HOSTS[work.host].profile.tomlServer?.(program);
  if (toml) edits.write(toml.file, removeTomlServer(toml.file, edits.read(toml.file)));
  for (const [setting, added] of settingsOf(work, program, settings).reverse()) {
    if (added) edits.write(setting.file, removeSetting(edits.read(setting.file), setting, added));
  }
}
