import type { BegunAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import type { RunHeader } from "../../generated/types.ts";
import { mergeText } from "../../git/merge-file.ts";
import { stageAll } from "../../git/staging.ts";
import { type Difference, type Entry, editTree, fileAt, LINK_MODE, sameEntry } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { problem, TeamError } from "../../messages/errors.ts";
import { mergeJson } from "../../protocol/json-merge.ts";
import type { LockFile } from "../../protocol/lock-files.ts";
import { followingLocks } from "../../protocol/scope.ts";
import { inScratchWorktree } from "../../worktrees/checks.ts";
import { runProjectCommand } from "../../worktrees/commands.ts";
import { editsFrom, type Work } from "../../worktrees/work.ts";
import type { HandoffContext } from "./context.ts";

/**
 * Lays an attempt's changes to shared files over what other tasks have done to them since its claim, and rebuilds
 * the files that are generated. The worktree is not touched. A file that cannot be merged is left as it was, for
 * the rules to refuse. `wasInstalled` says that the work's lock files agree with its own manifests.
 */
export async function mergeSharedFiles(context: HandoffContext, work: Work, wasInstalled: boolean): Promise<Work> {
  const { team, writer, snapshot, task, attempt } = context;
  const { run, state, tip, tree: tipTree } = snapshot;
  const { objects } = team.repo;
  const locks = followingLocks(run, state, task, work.differences);
  const commands = rebuildCommands(run.header, locks);
  const differences = new Map(work.differences.map((difference) => [difference.path, difference]));
  const outdated = new Map<string, Difference>();
  let isStale = false;
  for (const difference of work.differences.filter(({ path }) => commands.has(path))) {
    const { path } = difference;
    const theirs = await fileAt(objects, tipTree, path);
    const isCurrent = sameEntry(theirs, difference.before);
    isStale ||= !isCurrent;
    const after = commands.get(path) || isCurrent ? undefined : await mergeFile(team, writer, difference, theirs);
    if (after) differences.set(path, { path, before: theirs, after });
    // Rebuilt from the tip's version, so that the other tasks' choices stay.
    if (commands.get(path)) outdated.set(path, { path, before: theirs, after: isCurrent ? difference.after : theirs });
  }
  for (const { path } of wasInstalled ? [] : locks) {
    const theirs = await fileAt(objects, tipTree, path);
    if (!outdated.has(path)) outdated.set(path, { path, before: theirs, after: theirs });
    isStale = true;
  }
  if (!isStale) return work;

  for (const [path, difference] of outdated) differences.set(path, difference);
  const merged = (): Promise<string> => editTree(writer, tipTree, editsFrom([...differences.values()]));
  if (outdated.size > 0) {
    const message = "chore(team): regenerate\n";
    const commit = await writer.commit({ tree: await merged(), parents: [tip], message, sign: false });
    const needed = new Set([...outdated.keys()].flatMap((path) => commands.get(path) ?? []));
    const rebuilt = await regenerate(team, attempt, commit, needed);
    for (const [path, { before }] of outdated)
      differences.set(path, { path, before, after: await fileAt(objects, rebuilt, path) });
  }
  return { ...work, tree: await merged(), differences: [...differences.values()] };
}

/** Each file that is merged, and its command if it is rebuilt instead. A command in the settings comes first. */
function rebuildCommands({ shared = [] }: RunHeader, locks: LockFile[]): Map<string, string | undefined> {
  const commands = new Map<string, string | undefined>();
  for (const file of [...locks, ...shared]) {
    const { path, regenerate } = typeof file === "string" ? { path: file, regenerate: undefined } : file;
    commands.set(path, regenerate ?? commands.get(path));
  }
  return commands;
}

async function mergeFile(
  { repo }: Team,
  writer: ObjectWriter,
  { path, before, after }: Difference,
  other: Entry | undefined,
): Promise<Entry | undefined> {
  if (!after || !other || [after.mode, other.mode].includes(LINK_MODE)) return undefined;
  const read = async (entry?: Entry): Promise<Buffer> => (entry ? repo.objects.read(entry.oid) : Buffer.alloc(0));
  const [base, ours, theirs] = await Promise.all([read(before), read(after), read(other)]);
  let content: Buffer | string | undefined = await mergeText(repo, { base, ours, theirs });
  try {
    if (path.endsWith(".json")) content = mergeJson(String(base), String(ours), String(theirs), content?.toString());
  } catch (error) {
    // JSON with comments merges as text.
    if (!(error instanceof SyntaxError)) throw error;
  }
  return content === undefined
    ? undefined
    : writer.file(content, after.mode === before?.mode ? other.mode : after.mode);
}

/** The tree after the commands have run on a commit. Set-up is left out: it would choke on the outdated file. */
function regenerate(team: Team, attempt: BegunAttempt, commit: string, commands: Set<string>): Promise<string> {
  return inScratchWorktree(team, attempt.run, commit, attempt, async ({ project, worktree, log }) => {
    for (const command of commands) {
      const { code, tail } = await runProjectCommand(team, project, worktree, command, log);
      if (code !== 0)
        throw new TeamError("HANDOFF_REFUSED", attempt, {
          problems: [problem("REGENERATE_FAILED", { command, exit: code })],
          detail: tail,
        });
    }
    return (await stageAll(worktree)).tree;
  });
}
