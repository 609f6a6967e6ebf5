import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Team } from "../../clone/team.ts";
import { git, runGit } from "../../git/process.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { formatMessage, signOffBy } from "../../protocol/commit-message.ts";
import { formatSubject, ownSubject, parseSubject, type Subject } from "../../protocol/subjects.ts";
import { oneLine } from "../../protocol/text.ts";
import { type Trailers, trailerLines, trailerValues } from "../../protocol/trailers.ts";
import { replaceFile } from "../../system/files.ts";
import { eventsOf } from "../show/log.ts";

const MOST_ITEMS = 100;
/** Of several changes in one commit, the first of these types names it. */
const WEIGHTIEST_FIRST = ["feat", "fix", "perf", "refactor", "revert", "build", "docs", "test", "ci", "style"];

/** Who signs off, if the project wants that. */
export interface Signing {
  author: string;
  signOff?: boolean;
}

function trailersFor({ state }: Snapshot, { author, signOff }: Signing): Trailers {
  return [["Team-Run", state.run], ...signOffBy(author, signOff)];
}

const list = (items: string[]): string =>
  items
    .slice(0, MOST_ITEMS)
    .map((item) => `- ${item}`)
    .join("\n");

/** For a commit that only keeps a record. */
export function recordMessage(snapshot: Snapshot, signing: Signing): string {
  return formatMessage(ownSubject(`record ${snapshot.run.plan.goal}`), [], trailersFor(snapshot, signing));
}

/** The handoffs that a merge brings along name each change, so the merge itself names none. */
export function mergeMessage(snapshot: Snapshot, signing: Signing, verb = "land"): string {
  const { run, state } = snapshot;
  const tasks = run.order
    .filter(({ id }) => state.tasks.get(id)?.done)
    .map(({ id, goal }) => `${id}: ${oneLine(goal, 100)}`);
  return formatMessage(ownSubject(`${verb} ${run.plan.goal}`), [list(tasks)], trailersFor(snapshot, signing));
}

/** One commit says what the run's handoffs said. */
export async function squashMessage(team: Team, snapshot: Snapshot, signing: Signing): Promise<string> {
  const { run, state } = snapshot;
  const changes = (await eventsOf(team, snapshot))
    .filter(
      ({ event, task = "" }) =>
        event === "handoff" && run.tasks.get(task)?.kind === "work" && state.tasks.get(task)?.done,
    )
    .flatMap(({ subject }) => parseSubject(subject) ?? [])
    .filter(({ type }) => type !== "chore");
  const type = WEIGHTIEST_FIRST.find((each) => changes.some((change) => change.type === each)) ?? "chore";
  const isBreaking = changes.some((change) => change.isBreaking);
  const whole: Subject = parseSubject(run.plan.goal) ?? { type, isBreaking, text: run.plan.goal };
  const [only, other] = changes;
  const body = other && list(changes.map(formatSubject));
  return formatMessage(only && !other ? only : whole, [body], trailersFor(snapshot, signing));
}

/** Gives a message its trailers, then lets the project's hooks change or refuse it, as `git commit -m` would. */
export async function throughHooks(team: Team, snapshot: Snapshot, signing: Signing, text: string): Promise<string> {
  const { repo } = team;
  const { run } = snapshot.state;
  const withTrailers = async (message: string, trailers: Trailers): Promise<string> => {
    const added = trailerLines(trailers).flatMap((line) => ["--trailer", line]);
    const options = ["--no-divider", "--where=end", "--if-exists=addIfDifferent", "--if-missing=add"];
    const input = `${await git(repo, ["stripspace"], { input: message })}\n`;
    return `${await git(repo, ["interpret-trailers", ...options, ...added], { input })}\n`;
  };
  // Some hooks read this file by its name.
  const file = join(repo.gitDir, "COMMIT_EDITMSG");
  replaceFile(file, await withTrailers(text, trailersFor(snapshot, signing)));
  for (const [hook = "", ...rest] of [["prepare-commit-msg", "message"], ["commit-msg"]]) {
    const args = ["hook", "run", "--ignore-missing", hook, "--", file, ...rest];
    const { code, stderr } = await runGit(repo, args, { env: { GIT_EDITOR: ":" }, accept: ANY_EXIT });
    if (code !== 0) throw new TeamError("LAND_MESSAGE_REFUSED", { run, hook }, { detail: stderr });
  }
  const message = readFileSync(file, "utf8");
  return withTrailers(message, trailerValues(message, "Team-Run").includes(run) ? [] : [["Team-Run", run]]);
}

const ANY_EXIT = Array.from({ length: 256 }, (_, code) => code);
