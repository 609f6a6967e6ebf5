import type { RunOption, Team } from "../../clone/team.ts";
import type { Finding, LandedRecord } from "../../generated/types.ts";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { textAt } from "../../git/trees.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { inReadersLanguage } from "../../messages/recorded.ts";
import { lines } from "../../messages/text-layout.ts";
import { EVENT_KINDS } from "../../protocol/event-kinds.ts";
import { isGlob } from "../../protocol/globs.ts";
import { taskOf } from "../../protocol/graph.ts";
import { actsIn } from "../../protocol/landed-record.ts";
import { runFilePath } from "../../protocol/paths.ts";
import { commentText } from "../../protocol/telling.ts";
import { folded, oneLine } from "../../protocol/text.ts";
import { readTrailers } from "../../protocol/trailers.ts";
import { projectPath } from "../configure/project-path.ts";

const EVENTS = Object.keys(EVENT_KINDS);
const ANSWERS = ["approve", "reject", "resume", "tell"];
/** Their subject says enough. */
const SUMMED_UP = ["start", "handoff"];

/** An event must pass every filter that is given, by any one of its values. */
export interface LogOptions extends RunOption {
  task?: string[];
  role?: string[];
  event?: string[];
  /** Files, folders or globs that the event's commit changes, from the current folder. */
  path?: string[];
}

export interface LogEntry {
  commit: string;
  time: string;
  author: string;
  subject: string;
  event: string;
  task?: string;
  role?: string;
  attempt?: number;
  handoff?: string;
  verdict?: string;
  /** What was said with an approval, a rejection, an answer, a pause, a release or the like. */
  words?: string;
}

export interface Log {
  run: string;
  /** Oldest first. */
  events: LogEntry[];
}

export async function log(team: Team, options: LogOptions = {}): Promise<Log> {
  const snapshot = await openRun(team, options);
  const events = snapshot.record ? eventsOfRecord(snapshot.record, snapshot.tip) : await eventsOf(team, snapshot);
  const { task: tasks, role, event, path } = options;
  // A task that a replan removed is still in the history.
  for (const id of tasks ?? []) if (!events.some(({ task }) => task === id)) taskOf(snapshot.run, id);
  const roles = role && (await Promise.all(role.map((name) => roleNamed(team, snapshot, name))));
  const types = event?.map(eventNamed);
  const commits = path && (await commitsChanging(team, snapshot, path));
  const passes = (wanted: string[] | undefined, value = ""): boolean => wanted?.includes(value) ?? true;
  const wanted = events.filter(
    (each) =>
      passes(tasks, each.task) &&
      passes(roles, each.role) &&
      // An `allow` is a change of plan too.
      (passes(types, each.event) || (each.event === "allow" && passes(types, "replan"))) &&
      (commits?.has(each.commit) ?? true),
  );
  return {
    run: snapshot.state.run,
    events: await withWords(team, snapshot.state.run, wanted),
  };
}

/** A commit's message leaves out words that its subject ends with, and has no facts or line comments. */
export async function withWords({ repo }: Team, run: string, events: LogEntry[]): Promise<LogEntry[]> {
  const found: LogEntry[] = [];
  for (const entry of events) {
    const isAnswer = ANSWERS.includes(entry.event);
    const stored =
      (isAnswer || entry.event === "pause") &&
      (await textAt(repo.objects, await treeOf(repo.objects, entry.commit), runFilePath(run, "event")));
    const event = stored ? JSON.parse(stored) : undefined;
    const isFailure = entry.event === "release" || event?.question?.reason === "agent";
    const words = isAnswer && event ? wordsOf(event) : isFailure ? inReadersLanguage(entry.words ?? "") : entry.words;
    found.push({ ...entry, words: words || undefined });
  }
  return found;
}

function wordsOf(event: { quote?: string; answer?: string; facts?: object; comments?: Finding[] }): string {
  return lines(
    event.quote ?? event.answer,
    ...Object.entries(event.facts ?? {}).map(([name, value]) => `${name}=${value}`),
    ...(event.comments ?? []).map(commentText),
  );
}

/** All that a squash leaves: the results in the run's record, as of the commit that landed it. */
function eventsOfRecord(record: LandedRecord, commit: string): LogEntry[] {
  return actsIn(record)
    .sort((one, other) => one.endedAt.localeCompare(other.endedAt))
    .map(({ endedAt: time, by: author, task, role, attempt, handoff, outcome, summary }) => {
      const event = outcome === "approved" ? "approve" : outcome === "rejected" ? "reject" : "handoff";
      const verdict = outcome === "pass" || outcome === "rework" ? outcome : undefined;
      const said = event === "handoff" ? { subject: summary } : { subject: `${event} ${task}`, words: summary };
      return { commit, time, author, event, task, role, attempt, handoff, verdict, ...said };
    });
}

async function roleNamed({ checkout }: Team, { run, state }: Snapshot, value: string): Promise<string> {
  const { roles } = run.header;
  const { frozenRoleNamed } = await import("../../project/roles/roster.ts");
  // The log names roles by name alone, so namesakes need not be told apart.
  const role =
    roles.find(({ name }) => folded(name) === folded(value.trim())) ??
    frozenRoleNamed({ root: checkout }, run.header, value);
  if (role) return oneLine(role.name);
  const known = [...new Set(roles.map(({ name }) => name))];
  throw new TeamError("USAGE", { command: "log", message: say("usage.logRole", { run: state.run, value, known }) });
}

function eventNamed(value: string): string {
  const name = folded(value.trim());
  if (EVENTS.includes(name)) return name;
  throw new TeamError("USAGE", { command: "log", message: say("usage.event", { value, known: EVENTS }) });
}

async function commitsChanging(team: Team, { tip, run }: Snapshot, paths: string[]): Promise<Set<string>> {
  const pathspecs = paths
    .map((path) => projectPath(team, path))
    .map((path) => (isGlob(path) ? `:(top,glob)${path.replace(/[[\]]/g, "\\$&")}` : `:(top,literal)${path}`));
  const range = ["--ignore-missing", tip, `^${run.header.base.commit}`];
  return new Set((await git(team.repo, ["rev-list", "--first-parent", ...range, "--", ...pathspecs])).split("\n"));
}

/** The last `count` events that this clone has, oldest first. */
export async function eventsOf(team: Team, { tip, state }: Snapshot, count = state.sequence + 1): Promise<LogEntry[]> {
  const format = "--format=%H%n%aI%n%an <%ae>%n%s%n%n%b%x00";
  const args = ["log", "--no-show-signature", "--encoding=UTF-8", "--first-parent", "--reverse", format];
  const text = await git(team.repo, [...args, `--max-count=${count}`, tip, "--"]);
  return text.split("\0").flatMap((block): LogEntry[] => {
    const [commit = "", time = "", author = "", subject = ""] = block.trimStart().split("\n", 4);
    const trailers = new Map(readTrailers(block));
    const value = (key: string): string | undefined => trailers.get(`Team-${key}`);
    const event = value("Event");
    if (!event || value("Run") !== state.run) return [];
    const attempt = Number(value("Attempt")) || undefined;
    return [
      {
        commit,
        time,
        author,
        subject,
        // An `allow` is recorded as a replan that names a task.
        event: event === "replan" && value("Task") ? "allow" : event,
        task: value("Task"),
        role: value("Role"),
        attempt,
        handoff: value("Handoff"),
        verdict: value("Verdict"),
        words: SUMMED_UP.includes(event)
          ? undefined
          : block
              .match(/^>.*/gm)
              ?.map((line) => line.slice(2))
              .join("\n"),
      },
    ];
  });
}
