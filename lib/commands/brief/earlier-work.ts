// What a sheet says of work that came before: the task's own attempts, its needs, and the tasks that it reviews.

import type { AttemptRecord, Issue } from "../../generated/types.ts";
import { readRecord } from "../../history/snapshot.ts";
import { standingRecord } from "../../history/standing-record.ts";
import type { Words } from "../../messages/agent-words.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { pathAndLine } from "../../messages/text-layout.ts";
import { taskOf } from "../../protocol/graph.ts";
import { followUpsTo } from "../../protocol/late-work.ts";
import { resultPath } from "../../protocol/paths.ts";
import { recordOf } from "../../protocol/state.ts";
import { oneLine, quoted } from "../../protocol/text.ts";
import { savedWork, sortSavedWork } from "../../worktrees/saved-work.ts";
import { code, firstItems, introduced, joined, list, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";

export function describeIssue(words: Words, { id, message, path, line }: Issue): string {
  const place = path && code(oneLine(pathAndLine(path, line)));
  return place ? words("sheet.issueAt", { id, place, message }) : `${id}: ${message}`;
}

export async function attemptsSection(
  { team, snapshot, state, task, words }: Subject,
  hasShell: boolean,
): Promise<Part> {
  const { attempt, withdrawn, carryOver } = recordOf(state, task.id);
  if (attempt === 1) return undefined;
  const previous = await readRecord(team.repo.objects, snapshot, { task: task.id, attempt: attempt - 1 });
  const saved = await savedWork(team.repo, snapshot, { task: task.id, attempt });
  const left = saved && carryOver ? (await sortSavedWork(team.repo, snapshot, task.id, saved)).left : [];
  const showWork = (attempt: number): string =>
    code(`git log -1 -p --full-diff -- ${shellWord(resultPath(snapshot.run.header, { task: task.id, attempt }))}`);
  const raised = previous?.outcome === "rework" ? (previous.issues ?? []) : [];
  return section(
    words("earlier.title"),
    previous && words("earlier.ended", { attempt: previous.attempt, outcome: previous.outcome }),
    previous && quoted(previous.summary),
    introduced(
      words("earlier.raised"),
      raised.map((issue) => describeIssue(words, issue)),
    ),
    ...(withdrawn && task.kind === "work"
      ? [
          words("earlier.withdrawn", { attempt: withdrawn }),
          hasShell && words("earlier.reuse", { command: showWork(withdrawn) }),
        ]
      : []),
    carryOver && words("earlier.carried"),
    saved && words("earlier.saved", { branch: code(saved.branch) }),
    introduced(words("earlier.left"), firstItems(words, left.map(code))),
  );
}

/** The results of the task's needs. Those that it reviews come with what was asked of them. */
export async function upstreamSections(subject: Subject): Promise<Part[]> {
  const { team, snapshot, task, words } = subject;
  const { run } = snapshot;
  // A follow-up needs no task, and must know what the one that it continues has done.
  const follows = run.added.find(({ id }) => id === task.id)?.follows ?? [];
  const earlier = [task.needs, follows, followUpsTo(run, task.needs)].flat();
  const subjects = [...task.reviews, ...followUpsTo(run, task.reviews)];
  const found = await Promise.all(earlier.map((need) => standingRecord(team.repo.objects, snapshot, need)));
  const records = found.flatMap((record) => record ?? []);
  const reviewed = records.filter((record) => subjects.includes(record.task));
  const others = records.filter((record) => !subjects.includes(record.task));
  return [
    section(
      words("review.work"),
      reviewed.length > 0 && words("review.judge"),
      ...reviewed.map((record) => describeRecord(words, record, ...assignmentOf(subject, record))),
    ),
    section(words("upstream.title"), ...others.map((record) => describeRecord(words, record))),
  ];
}

function assignmentOf({ snapshot, words }: Subject, { task, checks = [] }: AttemptRecord): Part[] {
  const { goal, acceptance = [], suggestedChecks = [] } = taskOf(snapshot.run, task);
  const { requests = [] } = recordOf(snapshot.state, task);
  const outcomes = checks.map(({ command, exit }) =>
    exit === 0
      ? words("review.passed", { command: code(command) })
      : words("review.failed", { command: code(command), exit }),
  );
  return [
    words("review.goal"),
    quoted(goal),
    introduced(words("review.acceptance"), acceptance),
    introduced(words("review.checks"), outcomes) || words("review.unchecked"),
    introduced(words("review.suggested"), suggestedChecks.map(code)),
    introduced(
      words("review.requests"),
      requests.map(({ paths, reason }) => `${paths.map(code).join(", ")}: ${oneLine(reason)}`),
    ),
    words("review.report"),
  ];
}

function describeRecord(words: Words, record: AttemptRecord, ...preamble: Part[]): string {
  const { task, role = words("upstream.person"), outcome, summary, result, issues = [] } = record;
  const { facts = {}, risks = [], questions = [], fields = [] } = result ?? {};
  const details = [
    ...Object.entries(facts).map(([name, value]) => words("upstream.fact", { name, value: String(value) })),
    ...fields.map(({ name, text }) => `${name}: ${text}`),
    ...issues.map((issue) => describeIssue(words, issue)),
    ...risks.map((text) => words("upstream.risk", { text })),
    ...questions.map((text) => words("upstream.question", { text })),
  ];
  return joined(`### ${task} (${oneLine(role)}: ${outcome})`, ...preamble, quoted(summary), list(details));
}
