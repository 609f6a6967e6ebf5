import { basename } from "node:path";
import type { BegunAttempt, LocalAttempt } from "../../clone/attempts.ts";
import { amendAttempt, hasBegun } from "../../clone/attempts.ts";
import { keepOutput } from "../../clone/command-output.ts";
import { secretsOf, withoutSecrets } from "../../clone/secrets.ts";
import { forgetTaskSession } from "../../clone/sessions.ts";
import type { Team } from "../../clone/team.ts";
import type { BegunClaim } from "../../commands/attempt/claim.ts";
import { finishAttempt } from "../../commands/attempt/finish.ts";
import type { HandOffOptions } from "../../commands/attempt/hand-off.ts";
import { releaseAttempt } from "../../commands/attempt/release.ts";
import { readSubmission } from "../../commands/attempt/submission.ts";
import { callResolver } from "../../commands/decide/call-resolver.ts";
import { pauseWith } from "../../commands/decide/control.ts";
import { loadRun } from "../../history/snapshot.ts";
import { forTheRecord, say } from "../../messages/catalogue.ts";
import { describeProblem, hasCode, TeamError } from "../../messages/errors.ts";
import { arbiterOf } from "../../protocol/escalation.ts";
import { taskOf } from "../../protocol/graph.ts";
import { oneLine } from "../../protocol/text.ts";
import { RESUBMISSIONS } from "../conversation/conversation.ts";
import type { Host, HostOutcome } from "../hosts/host.ts";
import { noteSession } from "../members/store.ts";
import type { Account, AttemptEnd, AttemptWatch } from "./activity.ts";
import type { Assignment, DispatchContext } from "./assignment.ts";
import { brief } from "./briefing.ts";
import { giveUpSandbox } from "./offer.ts";
import { hasLastChecks } from "./remaining.ts";

/** Keeps the whole reason on this machine, and returns what goes into the record. */
export function setAside({ repo }: Team, attempt: LocalAttempt, { reason, forRecord = reason }: Account): string {
  const recorded = hasBegun(attempt) ? withoutSecrets(forRecord, secretsOf(attempt)) : forRecord;
  keepOutput(repo, attempt.run, attempt, recorded === reason ? "" : reason);
  return recorded;
}

/** Runs an agent on a claim, and hands off its work, releases it, or pauses the run. */
export async function runAttempt(
  context: DispatchContext,
  assignment: Assignment,
  begun: BegunClaim,
  watch: AttemptWatch,
): Promise<AttemptEnd> {
  const { team, options } = context;
  const { host, member } = assignment;
  const { attempt, snapshot, claim } = begun;
  const task = taskOf(snapshot.run, attempt.task);
  const briefed = await brief(context, assignment, begun, watch);
  const { conversation, opening, refusal, store, access, requests, person } = briefed;
  let prompt = opening;
  for (let round = 0; ; ) {
    const outcome = await conversation
      .tell(prompt)
      .finally(() => amendAttempt(team.repo, attempt, { agent: undefined }));
    const { session } = conversation;
    if (member && session && session !== member.session && host.findSession?.(session, team.repo.env))
      await noteSession(team, member, session);
    const { failure } = outcome;
    if (failure && watch.signal.aborted) return stopAttempt(team, attempt);
    if (failure && outcome.cause === "sandbox" && access.shell === "sandboxed") {
      await giveUpSandbox(context, host, failure);
      // Its sheet promised a shell that it cannot have, so the task starts again with another.
      return stopAttempt(team, attempt, forTheRecord("recorded.sandbox"));
    }
    // A verdict that holds the work back counts whatever the exit code; one that lets it on does not.
    const verdict = failure && !host.answers && (await readSubmission(claim.result, task)).result.verdict;
    if (failure && verdict !== "blocked" && verdict !== "rework") {
      // The session itself may be what fails, as when it has grown too long. The next attempt gets a new one.
      if (briefed.isContinued && outcome.cause !== "budget") forgetTaskSession(team.repo, claim.run, task.id);
      const reason = withoutWorktree(failure, attempt);
      // The first line is the exit code or the host's own error, and the rest is output.
      return failAttempt(team, attempt, host, { reason, forRecord: reason.split("\n", 1)[0] }, outcome.cause);
    }

    // In a workflow with an arbiter, that role hears of it first.
    const mayAsk = options.attended && host.answers && !arbiterOf(snapshot.run, task);
    const reply = mayAsk && (await requests.answerToBlocked(outcome.answer, watch.signal));
    if (reply) {
      prompt = reply;
      continue;
    }

    person.noteHeard();
    const unusable = host.answers ? (await store(outcome.answer)).map(describeProblem).join("\n") : "";
    if (!unusable) amendAttempt(team.repo, attempt, { phase: "submitted" });
    watch.onFinishing();
    // Work that has been refused once may well fail again, and a failure in a clean worktree is tried twice.
    const isLast = round === 0 && hasLastChecks(context, await loadRun(team, claim.run), task);
    const end: AttemptEnd = unusable
      ? { kind: "refused", reason: unusable }
      : await finishSubmitted(team, attempt, { hasLastChecks: isLast });
    if (end.kind !== "refused") return end;
    if (end.unheard) {
      // A shell command cannot listen. It starts again from its files, with the words on its sheet.
      if (!host.answers) return startAgain(team, attempt, end);
      amendAttempt(team.repo, attempt, { phase: "open" });
      person.see(await loadRun(team, claim.run));
      prompt = "";
      continue;
    }
    // The agent has asked for these paths already, and only the person can give them.
    const awaitsPaths = end.problems?.every(({ path }) => path && requests.isWanted(path));
    if (!host.resubmits || round++ === RESUBMISSIONS || awaitsPaths) {
      // Left open, work without a result would pass for submitted.
      if (unusable) return failAttempt(team, attempt, host, { reason: unusable });
      const resolving =
        end.problems?.some(({ code }) => code === "CHECK_FAILED") && (await callResolver(team, attempt));
      if (resolving) return { kind: "finished", finished: resolving };
      await pauseWith(team, claim.run, { reason: "agent", task: task.id, text: setAside(team, attempt, end) });
      return end;
    }
    amendAttempt(team.repo, attempt, { phase: "open" });
    // The first line is a refusal's headline, and the next its first reason.
    const [headline, reason = headline] = end.reason.split("\n");
    options.onNotice?.(
      `${task.id} #${claim.attempt}: ${say("hosts.sentBack", { reason: oneLine(reason ?? "", 160) })}`,
    );
    prompt = refusal(end.reason);
  }
}

async function failAttempt(
  team: Team,
  attempt: BegunAttempt,
  { answers }: Host,
  account: Account,
  cause?: HostOutcome["cause"],
): Promise<AttemptEnd> {
  const reason = setAside(team, attempt, account);
  await pauseWith(team, attempt.run, {
    reason: cause === "budget" ? "budget" : "agent",
    task: attempt.task,
    text: reason,
  });
  // A host's failure says nothing against the work so far, while a command's may.
  await releaseAttempt(team, attempt, { reason, carryOver: answers || undefined });
  return { kind: "failed", ...account };
}

/** Paths of this machine stay out of the record. */
function withoutWorktree(text: string, { worktree }: BegunAttempt): string {
  return worktree ? text.replaceAll(`${worktree}/`, "").replaceAll(worktree, basename(worktree)).trim() : text.trim();
}

/** The next attempt goes on from this one's files. */
export async function stopAttempt(
  team: Team,
  attempt: LocalAttempt,
  reason = forTheRecord("recorded.agentStopped"),
): Promise<AttemptEnd> {
  await releaseAttempt(team, attempt, { reason, carryOver: true });
  return { kind: "stopped", reason };
}

/** Hands off what an agent left. A refused attempt stays open, so that a person can mend it or widen its scope. */
export async function finishSubmitted(
  team: Team,
  attempt: BegunAttempt,
  options: HandOffOptions = {},
): Promise<AttemptEnd> {
  try {
    return { kind: "finished", finished: await finishAttempt(team, attempt, options) };
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    // While paused or interrupted it stays submitted, and the next dispatch finishes it.
    if (hasCode(error, "RUN_PAUSED", "INTERRUPTED", "ATTEMPT_ENDED", "NOT_CLAIMED", "TOKEN_REFUSED", "RUN_CANCELLED")) {
      return { kind: "stopped", reason: error.message };
    }
    if (error.code === "WORDS_UNHEARD") return { kind: "refused", reason: error.message, unheard: true };
    if (!hasCode(error, "HANDOFF_REFUSED", "PATH_CLASH", "WORKTREE_MISSING")) throw error;
    const reason = withoutWorktree(`${error.message}\n${error.detail}`, attempt);
    const forRecord = withoutWorktree([error.message, ...error.problems.map(describeProblem)].join("\n"), attempt);
    const account = { reason, forRecord };
    if (!error.problems.some(({ code }) => code === "PIN_CHANGED"))
      return { kind: "refused", ...account, problems: error.problems };
    return startAgain(team, attempt, account);
  }
}

async function startAgain(team: Team, attempt: BegunAttempt, { reason, forRecord }: Account): Promise<AttemptEnd> {
  await releaseAttempt(team, attempt, { reason: setAside(team, attempt, { reason, forRecord }), carryOver: true });
  return { kind: "outdated", reason, forRecord };
}
