import { localPath } from "../../clone/local.ts";
import type { Team } from "../../clone/team.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { hasCode } from "../../messages/errors.ts";
import { describeAsking, type LiveQuestion } from "../../protocol/asking.ts";
import { describeQuestion } from "../../protocol/questions.ts";
import { oneLine } from "../../protocol/text.ts";
import { runShell } from "../../system/program.ts";

const TIMEOUT_SECONDS = 10;

/** Runs the project's notify command after an agent asked, a gate opened, or the run paused or ended. Its failure stops nothing. */
export async function notify(team: Team, { run, state }: Snapshot, asked?: LiveQuestion): Promise<void> {
  const project = await projectOfRun(team, state.run).catch((error) =>
    hasCode(error, "NOT_INITIALISED") ? undefined : Promise.reject(error),
  );
  const command = project?.config.notify;
  if (!command) return;
  // Text reaches the command as variables, never as part of its line.
  const env = {
    ...team.repo.env,
    TEAM_RUN: state.run,
    TEAM_STATE: state.status === "active" ? "waiting" : state.status,
    TEAM_MESSAGE: oneLine(
      asked ? describeAsking(asked) : state.question ? describeQuestion(state.question) : run.plan.goal,
      500,
    ),
  };
  const log = localPath(team.repo, "runs", state.run, "logs", "notify.log");
  await runShell(command, { cwd: team.checkout, env, timeoutSeconds: TIMEOUT_SECONDS, log, keepsDaemons: true });
}
