import { localPath } from "../../clone/local.ts";
import type { Team } from "../../clone/team.ts";
import type { AttemptRecord, FrozenRole, Issue, Version } from "../../generated/types.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { roleOf, taskOf } from "../../protocol/graph.ts";
import { sha256 } from "../../protocol/pins.ts";
import { readJson, replaceFile } from "../../system/files.ts";

export interface ReviewIssue extends Omit<Issue, "task"> {
  /** The reviewer that raised it. */
  role: string;
  /** The commit at which it was last seen to be open. */
  commit: string;
  /** What the verifier said of it. */
  remark?: string;
}

/** What this clone remembers of the reviews of one branch. */
export interface ReviewNotes {
  rounds: number;
  /** The base of the last round. */
  base?: string;
  /** A round that has yet to be closed. */
  open?: { run: string; commit: string; verifier?: string };
  /** For the key of a file's change, the keys of the reviewers that have judged it. */
  judged: Record<string, string[]>;
  issues: ReviewIssue[];
}

function notesPath({ repo }: Team, branch: string): string {
  return localPath(repo, "reviews", `${sha256(branch).slice(0, 16)}.json`);
}

export function readNotes(team: Team, branch: string): ReviewNotes {
  return readJson(notesPath(team, branch)) ?? { rounds: 0, judged: {}, issues: [] };
}

export function saveNotes(team: Team, branch: string, notes: ReviewNotes): void {
  replaceFile(notesPath(team, branch), JSON.stringify(notes));
}

export function changeKey({ path, before, after }: { path: string; before?: Version; after?: Version }): string {
  return sha256([before?.mode, before?.sha256, after?.mode, after?.sha256, path].join(" ")).slice(0, 32);
}

/** A reviewer with a new prompt has judged nothing yet. */
export function reviewerKey({ id, prompt }: FrozenRole): string {
  return sha256(`${id} ${prompt}`).slice(0, 16);
}

/** Adds a round's verdicts to the notes. Returns the issues that its verifier confirmed as fixed. */
export function noteRound(
  notes: ReviewNotes,
  { run, state }: Snapshot,
  records: readonly AttemptRecord[],
): ReviewIssue[] {
  const { commit = "", verifier } = notes.open ?? {};
  const verdicts = records.filter(({ outcome }) => outcome === "pass" || outcome === "rework");
  const verification = verdicts.find(({ task }) => task === verifier);
  const fixed = verification ? confirm(notes, verification, commit) : [];
  const earlier = [...notes.issues];
  for (const record of verdicts) {
    const role = roleOf(run, taskOf(run, record.task)) as FrozenRole;
    for (const { path } of record === verification ? [] : record.pins) {
      const versions = state.files.get(path)?.versions;
      const key = changeKey({ path, before: versions?.[0], after: versions?.at(-1) });
      notes.judged[key] = [...(notes.judged[key] ?? []), reviewerKey(role)];
    }
    for (const { task, ...issue } of record.outcome === "rework" ? (record.issues ?? []) : []) {
      const repeated = earlier.find((known) => isSame(known, issue, role.name));
      if (!repeated) notes.issues.push({ ...issue, role: role.name, commit });
      // Found again in the new bytes, it is open whatever the verifier thought.
      else if (fixed.includes(repeated)) fixed.splice(fixed.indexOf(repeated), 1);
    }
  }
  notes.issues = notes.issues.filter((issue) => !fixed.includes(issue));
  return fixed;
}

/** Only a fact under an issue's own id closes it. A bare pass confirms nothing. */
function confirm({ issues }: ReviewNotes, { result }: AttemptRecord, commit: string): ReviewIssue[] {
  return issues.filter((issue) => {
    const fact = result?.facts?.[issue.id];
    if (fact === undefined) return false;
    issue.commit = commit;
    issue.remark = result?.issues?.find(({ message }) => mentions(message, issue.id))?.message;
    return /^(fixed|true)$/i.test(String(fact).trim());
  });
}

function mentions(message: string, id: string): boolean {
  return message.match(/ISSUE-[\p{L}\p{N}_-]+\.\d+/gu)?.includes(id) ?? false;
}

function isSame(known: ReviewIssue, { message, path }: Omit<Issue, "task">, role: string): boolean {
  return mentions(message, known.id) || (known.role === role && known.path === path && known.message === message);
}
