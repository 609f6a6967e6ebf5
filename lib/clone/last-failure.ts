// What `team doctor` is told of the last command that failed.
import { rmSync } from "node:fs";
import type { ErrorReport, TeamError } from "../messages/errors.ts";
import { readJson, replaceFile } from "../system/files.ts";
import { localPath } from "./local.ts";
import type { Team } from "./team.ts";

const FILE = "last-failure.json";
/** A command that only looks can succeed while the cause is still there. */
const WORKING_COMMANDS = ["init", "plan", "start", "run", "work", "do", "review", "claim", "release", "sync", "land"];

export interface Failure extends ErrorReport {
  command: string;
}

/** Notes how a person's command ended: with an error, or well. */
export function noteOutcome({ repo, attempt }: Team, command: string, error?: TeamError): void {
  if (attempt || !WORKING_COMMANDS.includes(command) || error?.code === "USAGE" || error?.code === "INTERRUPTED")
    return;
  try {
    if (error) replaceFile(localPath(repo, FILE), JSON.stringify({ command, ...error.toJSON() }), 0o600);
    else rmSync(localPath(repo, FILE), { force: true });
  } catch {
    // A full or read-only disk must not hide the command's own outcome.
  }
}

export function lastFailure({ repo }: Team): Failure | undefined {
  return readJson(localPath(repo, FILE));
}
