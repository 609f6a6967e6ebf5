import { git } from "../git/process.ts";
import { openRun } from "./selection.ts";
import type { RunOption, Team } from "./team.ts";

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
}

export interface Log {
  run: string;
  /** Oldest first. */
  events: LogEntry[];
}

export async function log(team: Team, options: RunOption = {}): Promise<Log> {
  const { tip, state } = await openRun(team, options);
  const format = "--format=%H%n%aI%n%an <%ae>%n%s%n%(trailers:only,unfold)%x00";
  const args = [
    "-c",
    "trailer.separators=:",
    "log",
    "--no-show-signature",
    "--encoding=UTF-8",
    "--first-parent",
    "--reverse",
    format,
  ];
  const text = await git(team.repo, [...args, `--max-count=${state.sequence + 1}`, tip, "--"]);
  const events = text.split("\0").flatMap((block): LogEntry[] => {
    const [commit = "", time = "", author = "", subject = "", ...trailers] = block.trimStart().split("\n");
    const value = (key: string): string | undefined =>
      trailers.find((line) => line.startsWith(`Team-${key}: `))?.slice(`Team-${key}: `.length);
    const event = value("Event");
    if (!event || value("Run") !== state.run) return [];
    const attempt = Number(value("Attempt")) || undefined;
    return [
      {
        commit,
        time,
        author,
        subject,
        event,
        task: value("Task"),
        role: value("Role"),
        attempt,
        handoff: value("Handoff"),
        verdict: value("Verdict"),
      },
    ];
  });
  return { run: state.run, events };
}
