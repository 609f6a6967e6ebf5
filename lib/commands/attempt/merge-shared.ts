import type { BegunAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import { mergeText } from "../../git/merge-file.ts";
import { stageAll } from "../../git/staging.ts";
import { type Difference, type Entry, editTree, fileAt, LINK_MODE, sameEntry } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { problem, TeamError } from "../../messages/errors.ts";
import { mergeJson } from "../../protocol/json-merge.ts";
import { inScratchWorktree, runProjectCommand } from "../../worktrees/checks.ts";
import { editsFrom, type Work } from "../../worktrees/work.ts";
import type { HandoffContext } from "./context.ts";

/**
 * Lays an attempt's changes to shared files over what other tasks have done to them since its claim. The
 * worktree is not touched. A file that cannot be merged is left as it was, for the rules to refuse.
 */
export async function mergeSharedFiles({ team, writer, snapshot, attempt }: HandoffContext, work: Work): Promise<Work> {
  const { run, tip, tree: tipTree } = snapshot;
  const { objects } = team.repo;
  const commands = new Map(
    (run.header.shared ?? []).map((file) =>
      typeof file === "string" ? [file, undefined] : [file.path, file.regenerate],
    ),
  );
  const differences = new Map(work.differences.map((difference) => [difference.path, difference]));
  const outdated: Difference[] = [];
  let hasMoved = false;
  for (const difference of work.differences.filter(({ path }) => commands.has(path))) {
    const { path } = difference;
    const theirs = await fileAt(objects, tipTree, path);
    const isCurrent = sameEntry(theirs, difference.before);
    hasMoved ||= !isCurrent;
    const after = commands.get(path) || isCurrent ? undefined : await mergeFile(team, writer, difference, theirs);
    if (after) differences.set(path, { path, before: theirs, after });
    // Rebuilt from the tip's version, so that the other tasks' choices stay.
    if (commands.get(path)) outdated.push({ path, before: theirs, after: isCurrent ? difference.after : theirs });
  }
  if (!hasMoved) return work;
  for (const difference of outdated) differences.set(difference.path, difference);
  const merged = (): Promise<string> => editTree(writer, tipTree, editsFrom([...differences.values()]));
  if (outdated.length > 0) {
    const commit = await writer.commit({
      tree: await merged(),
      parents: [tip],
      message: "chore(team): regenerate\n",
      sign: false,
    });
    const rebuilt = await regenerate(
      team,
      attempt,
      commit,
      new Set(outdated.flatMap(({ path }) => commands.get(path) ?? [])),
    );
    for (const { path, before } of outdated)
      differences.set(path, { path, before, after: await fileAt(objects, rebuilt, path) });
  }
  return { ...work, tree: await merged(), differences: [...differences.values()] };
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
