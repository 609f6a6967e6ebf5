import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProjectConfig } from "../generated/types.ts";
import { git } from "../git/process.ts";
import { readHead, swapRef } from "../git/refs.ts";
import { isShallow } from "../git/repository.ts";
import { editTree } from "../git/trees.ts";
import { ObjectWriter } from "../git/writer.ts";
import { TeamError } from "../messages/errors.ts";
import { belongsHere, hasProject, loadProject } from "../project/config.ts";
import { type SetupSuggestion, suggestSetup } from "../project/setup-command.ts";
import { DEFAULT_TEMPLATE, templateFiles } from "../project/templates.ts";
import { FORMAT_VERSION, PROJECT_FILE, STATE_FOLDER, storedJson } from "../protocol/layout.ts";
import { replaceFile } from "../system/files.ts";
import { randomId } from "../system/random.ts";
import { requirePerson, type Team } from "./team.ts";

export interface InitOptions {
  template?: string;
  /** The command that makes a new worktree ready. */
  setup?: string;
}

export interface Initialised {
  project: string;
  /** The files that were committed; none if the project was complete. */
  files: string[];
  suggestedSetup?: SetupSuggestion;
}

/** Adds what the project lacks and commits those files alone. It never overwrites a role. */
export async function init(team: Team, { template, setup }: InitOptions = {}): Promise<Initialised> {
  const { repo, checkout } = team;
  requirePerson(team, "init");
  if (repo.bare) throw new TeamError("NOT_A_REPOSITORY", { folder: repo.cwd });
  const writer = await ObjectWriter.open(repo);
  const existing = hasProject(checkout) ? (await loadProject(checkout)).config : undefined;
  const files = template || !existing ? templateFiles(template ?? DEFAULT_TEMPLATE) : new Map<string, Buffer>();
  const isOwn = existing && (await belongsHere(repo, existing));
  const config: ProjectConfig = isOwn
    ? { ...existing }
    : { format: FORMAT_VERSION, ...existing, ...(await newIdentity(team, writer)) };
  if (setup) config.worktrees = { ...config.worktrees, setup };

  // Records are pinned and compared by their bytes, and reviewers need not read them in a diff.
  files.set(".gitattributes", Buffer.from("runs/** -text -filter -ident linguist-generated\n"));
  const written: string[] = [];
  for (const [name, content] of files) {
    const path = `${STATE_FOLDER}/${name}`;
    if (existsSync(join(checkout, path))) continue;
    replaceFile(join(checkout, path), content);
    written.push(path);
  }
  if (!isOwn || setup) {
    replaceFile(join(checkout, PROJECT_FILE), storedJson(config));
    written.push(PROJECT_FILE);
  }
  const committed = await commitOwnFiles(team, written);
  return {
    project: config.id,
    files: committed,
    suggestedSetup: config.worktrees?.setup ? undefined : suggestSetup(checkout),
  };
}

async function newIdentity({ repo }: Team, writer: ObjectWriter): Promise<Pick<ProjectConfig, "id" | "rootCommit">> {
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

async function commitOwnFiles({ repo }: Team, written: string[]): Promise<string[]> {
  // A project file that HEAD lacks is left from an init that was cut short, with all that it wrote.
  const isCommitted = (await git(repo, ["ls-tree", "HEAD", "--", PROJECT_FILE])) !== "";
  const paths = isCommitted ? written : [STATE_FOLDER, ...written];
  if (paths.length === 0) return [];
  await git(repo, ["--literal-pathspecs", "add", "--force", "--sparse", "--", ...paths]);
  const staged = (
    await git(repo, ["--literal-pathspecs", "diff-index", "--cached", "--name-only", "-z", "HEAD", "--", ...paths])
  )
    .split("\0")
    .filter(Boolean);
  if (staged.length === 0) return [];
  // The project's hooks are for its own files, and some of them stash the user's changes.
  const commit = [
    "-c",
    "core.hooksPath=/dev/null",
    "--literal-pathspecs",
    "commit",
    "--quiet",
    "--only",
    "-m",
    "chore(team): set up the project",
  ];
  await git(repo, [...commit, "--", ...staged], { interactive: true });
  return staged;
}
