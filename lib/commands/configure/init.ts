import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockPath, requirePerson, type Team } from "../../clone/team.ts";
import { schema } from "../../generated/project.js";
import type { ProjectConfig } from "../../generated/types.ts";
import { hasLinearHistory, treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead, swapRef } from "../../git/refs.ts";
import { isShallow, placeAt } from "../../git/repository.ts";
import { editTree, fileAt } from "../../git/trees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { declineHooks, type HookStatus, hookStatus, installInClone } from "../../git-hooks/install.ts";
import {
  commitOwnFiles,
  editOnDisk,
  removeLeftovers,
  requireNoMerge,
  type TextEdit,
  type TextEdits,
} from "../../git-hooks/own-commit.ts";
import { TeamError } from "../../messages/errors.ts";
import { branchWithProject } from "../../project/committed-settings.ts";
import { belongsHere, hasProject, loadProject } from "../../project/config.ts";
import type { Detected } from "../../project/environment/detect.ts";
import { detectEnvironment } from "../../project/environment/detect.ts";
import { readVersioned } from "../../project/reading/parse.ts";
import { decodeSource } from "../../project/reading/source.ts";
import { parseYaml } from "../../project/reading/yaml.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { DEFAULT_TEMPLATE, templateFiles } from "../../project/templates.ts";
import { TOOL_SETTINGS } from "../../project/tool-settings.ts";
import { workflowCommands } from "../../project/workflows/workflow.ts";
import { FORMAT_VERSION, PROJECT_FILE, STATE_FOLDER, storedJson } from "../../protocol/paths.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { randomId } from "../../system/random.ts";

// Records are pinned and compared by their bytes, and reviewers need not read them in a diff.
const ATTRIBUTES = [
  "runs/** -text -filter -ident linguist-generated",
  "landed/** -text -filter -ident linguist-generated",
  "hooks.sh text eol=lf linguist-generated",
];

type Identity = Pick<ProjectConfig, "id" | "rootCommit">;

export interface InitOptions {
  /** The name of one that ships, or a folder. */
  template?: string;
  /** The command that makes a new worktree ready. */
  setup?: string;
  /** False leaves the git hooks alone, now and at later claims. */
  hooks?: boolean;
}

export interface Initialised {
  project: string;
  /** The files that were committed; none if the project was complete. */
  files: string[];
  hooks: HookStatus;
  /** Those of the project's workflow, for `team do`. */
  steps: string[];
  /** What a new project's manifests say of how it is installed and checked. The project file now holds it. */
  detected?: Pick<Detected, "tools" | "install" | "checks">;
  /** The project's history has no merge commits, and its settings do not say how runs land. */
  suggestedLanding?: "squash";
}

/**
 * Adds what the project lacks and commits that alone. It never overwrites a role. Each step goes by what
 * is there, so a second call completes one that was cut short.
 */
export async function init(team: Team, options: InitOptions = {}): Promise<Initialised> {
  requirePerson(team, "init");
  if (team.repo.bare) throw new TeamError("BARE_REPOSITORY", { folder: team.repo.cwd });
  await requireNoMerge(team);
  return withLock(lockPath(team, "init"), () => initialise(team, options));
}

async function initialise(team: Team, { template, setup, hooks = true }: InitOptions): Promise<Initialised> {
  const { repo, checkout } = team;
  const writer = await ObjectWriter.open(repo);
  if (!hasProject(checkout)) await showSparseSettings(team, writer);
  const isNewHere = !hasProject(checkout);
  const inherited = isNewHere ? await committedProjectFile(team) : undefined;
  const existing = isNewHere ? inherited?.config : (await loadProject(checkout)).config;
  const files = template || isNewHere ? wantedFiles(team, template) : new Map<string, Buffer>();
  for (const [name, text] of Object.entries(TOOL_SETTINGS)) files.set(name, Buffer.from(text));
  const { commit: before } = await readHead(repo);
  const isOwn = existing && before && (await belongsHere(repo, existing));
  const detected = isNewHere && !isOwn ? await detect(team, setup) : undefined;
  const isLinear = before && !existing?.landing && (await hasLinearHistory(repo, before));
  const identity = isOwn ? existing : await newIdentity(team, writer);
  const own = writeUnlessPresent(team, files);

  if (!hooks) declineHooks(team);
  const edits: TextEdits = hooks ? await installInClone(team) : new Map();
  edits.set(`${STATE_FOLDER}/.gitattributes`, withAttributes);
  // Written last, so that it stands for all the others.
  edits.set(
    PROJECT_FILE,
    projectEdit(identity, (isOwn && inherited?.text) || newProjectFile(identity, detected), setup),
  );
  editOnDisk(team, edits);
  removeLeftovers(team, [...own, ...edits.keys()]);

  const tree = await treeOf(repo.objects, (await readHead(repo)).commit as string);
  const whole: string[] = [];
  // A project file that HEAD lacks is left from an init that was cut short, with all that it wrote.
  if (!(await fileAt(repo.objects, tree, PROJECT_FILE))) whole.push(STATE_FOLDER);
  else for (const path of own) if (!(await fileAt(repo.objects, tree, path))) whole.push(path);
  return {
    project: identity.id,
    files: await commitOwnFiles(team, writer, { message: "chore(team): set up the project\n", whole, edits }),
    hooks: await hookStatus(team),
    steps: workflowCommands({ root: checkout }).map(({ name }) => name),
    detected,
    suggestedLanding: isLinear ? "squash" : undefined,
  };
}

/** Files outside a sparse checkout can be neither read nor edited, so the state folder is taken in. */
async function showSparseSettings({ repo }: Team, writer: ObjectWriter): Promise<void> {
  if (writer.isOn("core.sparsecheckout")) await git(repo, ["sparse-checkout", "add", STATE_FOLDER]);
}

/** The project file that HEAD has, or else another branch. A repository keeps one identity on all its branches. */
async function committedProjectFile({ repo }: Team): Promise<{ text: string; config: ProjectConfig } | undefined> {
  const { commit } = await readHead(repo);
  const atHead = commit && (await fileAt(repo.objects, await treeOf(repo.objects, commit), PROJECT_FILE));
  const found = atHead || (await branchWithProject(repo));
  if (!found) return undefined;
  const source = decodeSource(PROJECT_FILE, await repo.objects.read(found.oid));
  return { text: source.text, config: await readVersioned(source, schema) };
}

/** A template's files, without the roles whose names the user's own agents have: those would become ambiguous. */
function wantedFiles({ checkout, cwd }: Team, template = DEFAULT_TEMPLATE): Map<string, Buffer> {
  const files = templateFiles(template, cwd);
  for (const { name, file } of loadRoster({ root: checkout }).roles) {
    const namesake = `roles/${name.toLowerCase()}.md`;
    if (file !== `${STATE_FOLDER}/${namesake}`) files.delete(namesake);
  }
  return files;
}

/** Returns the paths that now hold what was given. */
function writeUnlessPresent({ checkout }: Team, files: Map<string, Buffer>): string[] {
  return [...files].flatMap(([name, content]) => {
    const path = `${STATE_FOLDER}/${name}`;
    if (!existsSync(join(checkout, path))) replaceFile(join(checkout, path), content);
    return readIfPresent(join(checkout, path)) === content.toString() ? path : [];
  });
}

function withAttributes(text = ""): string {
  const missing = ATTRIBUTES.filter((line) => !text.includes(line)).map((line) => `${line}\n`);
  return missing.length > 0 ? text.replace(/[^\n]$/, "$&\n") + missing.join("") : text;
}

/** `initial` stands in for a version of the file that does not exist. */
function projectEdit({ id, rootCommit }: Identity, initial: string, setup?: string): TextEdit {
  return (text = initial) => {
    const before = parseYaml({ file: PROJECT_FILE, text }) as Partial<ProjectConfig>;
    if (before.id === id && (!setup || before.worktrees?.setup === setup)) return text;
    const worktrees = setup ? { ...before.worktrees, setup } : before.worktrees;
    return storedJson({ format: FORMAT_VERSION, ...before, id, rootCommit, worktrees });
  };
}

/** What a new project file says of installing and checking. A set-up command may be what installs. */
async function detect({ repo, checkout }: Team, setup?: string): Promise<Initialised["detected"]> {
  const { tools, install, checks } = await detectEnvironment(placeAt(repo, checkout));
  return tools.length > 0 ? { tools, install: setup ? undefined : install, checks } : undefined;
}

function newProjectFile({ id, rootCommit }: Identity, detected: Initialised["detected"]): string {
  const { install, checks = [] } = detected ?? {};
  const settings = { checks: checks.length > 0 ? checks : undefined, worktrees: install && { install } };
  return storedJson({ format: FORMAT_VERSION, id, rootCommit, ...settings });
}

async function newIdentity({ repo }: Team, writer: ObjectWriter): Promise<Identity> {
  const id = randomId("PROJ");
  if (!(await readHead(repo)).commit) {
    // The project file names the root commit, so it cannot be in that commit.
    const tree = await editTree(writer, undefined, new Map());
    const root = await writer.commit({ tree, parents: [], message: `chore: begin ${id}\n` });
    await swapRef(repo, "HEAD", root, undefined);
  }
  return {
    id,
    rootCommit: isShallow(repo)
      ? undefined
      : await git(repo, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]),
  };
}
