import { readFileSync } from "node:fs";
import { amendAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import type { BegunClaim } from "../../commands/attempt/claim.ts";
import { withoutRepository } from "../../git/process.ts";
import { loadRun } from "../../history/snapshot.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { limitsOf } from "../../project/config.ts";
import { roleOf, taskOf } from "../../protocol/graph.ts";
import { readyTasks } from "../../protocol/readiness.ts";
import { pathProblem, writablePatterns } from "../../protocol/scope.ts";
import { claimedRecords } from "../../protocol/state.ts";
import { quoted } from "../../protocol/text.ts";
import { answerSchema, storeAnswer } from "../conversation/answer.ts";
import { Conversation } from "../conversation/conversation.ts";
import { hostedPrompt } from "../conversation/prompt.ts";
import { accessOf } from "../hosts/access.ts";
import type { AttemptWatch } from "./activity.ts";
import { type Assignment, budgetOf, type DispatchContext } from "./assignment.ts";

export interface Briefed {
  conversation: Conversation;
  /** The first thing that the agent is told. */
  opening: string;
  /** Puts a host's answer where `finish` looks for it. */
  store(answer: unknown): Promise<Problem[]>;
}

/** Sets up the agent of a claim: what it is told, what it may do and what it must answer. */
export async function brief(
  context: DispatchContext,
  { host, model, member }: Assignment,
  { snapshot, attempt, claim }: BegunClaim,
  watch: AttemptWatch,
): Promise<Briefed> {
  const { team, project, options } = context;
  const { run, state } = snapshot;
  const limits = limitsOf(project);
  const worktree = claim.worktree as string;
  const task = taskOf(run, attempt.task);
  const role = roleOf(run, task) ?? { class: "reviewer" };
  const write = writablePatterns(state, task);
  // A verifier is there to run what others had to pass.
  const checks = role.class === "verifier" ? run.order.flatMap((each) => each.checks) : task.checks;
  const access = accessOf(role, { write, commands: [...checks, ...(project.config.commands ?? [])] });
  const documents = role.class !== "implementer" && write.length > 0;
  const conversation: Conversation = new Conversation(
    host,
    {
      access,
      schema: answerSchema(documents),
      model,
      session: member?.session,
      program: {
        cwd: worktree,
        env: {
          ...withoutRepository(team.repo.env),
          TEAM_RUN: claim.run,
          TEAM_TASK: claim.task,
          TEAM_ATTEMPT: String(claim.attempt),
          TEAM_HANDOFF: claim.sheet,
          TEAM_RESULT: claim.result,
          TEAM_ARTIFACTS: run.header.artifacts,
        },
        timeoutSeconds: task.timeout ?? options.timeout ?? limits.timeout,
        signal: watch.signal,
        log: logPath(team.repo, claim.run, attempt),
        onStart: (agent) => amendAttempt(team.repo, attempt, { agent }),
        onOutput: watch.onOutput,
      },
    },
    {
      budget: budgetOf(context, snapshot),
      agents: host.priced
        ? Math.min(options.jobs ?? limits.jobs, claimedRecords(state).length + readyTasks(run, state).length)
        : undefined,
      retries: limits.retries,
      onNotice: (text) => options.onNotice?.(`${task.id} #${claim.attempt}: ${text}`),
      onTurn: () => amendAttempt(team.repo, attempt, { usage: conversation.usage }),
    },
  );
  const sheet = host.answers
    ? await hostedPrompt(team, { task, claim, access, documents, resumed: member?.session !== undefined })
    : readFileSync(claim.sheet, "utf8");
  const output = claim.output && readFileSync(claim.output, "utf8");
  return {
    conversation,
    opening: output ? `${sheet}\n## What failed before this attempt\n\n${quoted(output)}\n` : sheet,
    async store(answer) {
      // A person may have widened the scope since the claim.
      const now = await loadRun(team, claim.run);
      const judge = (path: string): Problem | undefined =>
        documents ? pathProblem(run, now.state, task, path) : problem("DOCUMENT_UNASKED", { path });
      return storeAnswer(answer, { worktree, result: claim.result, judge });
    },
  };
}
