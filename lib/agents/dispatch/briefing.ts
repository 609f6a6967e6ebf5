import { amendAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import { lastTaskSession, noteTaskSession } from "../../clone/sessions.ts";
import type { BegunClaim } from "../../commands/attempt/claim.ts";
import { subjectOf } from "../../commands/brief/subject.ts";
import { requireWorktree } from "../../git/worktrees.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { limitsOf } from "../../project/config.ts";
import { projectChecks } from "../../project/environment/detect.ts";
import type { Run, Task } from "../../protocol/graph.ts";
import { roleOf, taskOf } from "../../protocol/graph.ts";
import { readyTasks } from "../../protocol/readiness.ts";
import { pathProblem, writablePatterns } from "../../protocol/scope.ts";
import { claimedRecords, recordOf } from "../../protocol/state.ts";
import { writableFolders } from "../../worktrees/caches.ts";
import { worktreeEnvironment } from "../../worktrees/variables.ts";
import { storeAnswer } from "../conversation/answer.ts";
import { Conversation } from "../conversation/conversation.ts";
import type { Instructions } from "../conversation/prompt.ts";
import { instruct } from "../conversation/prompt.ts";
import type { Access } from "../hosts/access.ts";
import { accessOf } from "../hosts/access.ts";
import { Requests } from "../tools/requests.ts";
import type { AttemptWatch } from "./activity.ts";
import { type Assignment, budgetOf, type DispatchContext } from "./assignment.ts";
import { offerOf } from "./offer.ts";
import { PersonLine } from "./person-line.ts";
import { discardScratch } from "./scratch.ts";

export interface Briefed extends Pick<Instructions, "opening" | "refusal"> {
  conversation: Conversation;
  access: Access;
  requests: Requests;
  person: PersonLine;
  /** It goes on in the session of the attempt before. */
  isContinued: boolean;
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
  const checks = await checksToRun(context, run, task);
  const folder = requireWorktree(team.repo, worktree);
  const place = { cwd: worktree, env: await worktreeEnvironment(team, folder) };
  const wanted = { write, commands: [...checks, ...(project.config.commands ?? [])] };
  const hasShell = accessOf(role, wanted, {}).shell !== "none";
  const access = accessOf(role, wanted, await offerOf(context, host, hasShell ? place : undefined));
  const documents = role.class !== "implementer" && write.length > 0;
  const onNotice = (text: string): void => options.onNotice?.(`${task.id} #${claim.attempt}: ${text}`);
  const { words } = await subjectOf(team, snapshot, state, task);
  const person = new PersonLine(context, { attempt, snapshot }, watch, words, () => conversation);
  const requests = new Requests(attempt, person, onNotice);
  const desk = host.servesTools
    ? (await import("../tools/desk.ts")).openDesk({
        ...{ team, project, access, checks, requests, person },
        attempt: { ...attempt, worktree },
      })
    : undefined;
  const resumed = member?.session !== undefined;
  const last = recordOf(state, task.id).carryOver && !member && lastTaskSession(team.repo, claim.run, task.id);
  // A session that missed an attempt would remember other files than it finds.
  const continued = last && last.host === host.name && last.attempt === claim.attempt - 1 ? last.session : undefined;
  const keepSession = (session: string): void =>
    noteTaskSession(team.repo, claim.run, { task: task.id, attempt: claim.attempt, host: host.name, session });
  if (continued) keepSession(continued);
  const { opening, schema, refusal } = await instruct(team, {
    begun: { snapshot, claim },
    host,
    access,
    documents,
    resumed,
  });
  const conversation: Conversation = new Conversation(
    host,
    {
      access,
      desk,
      caches: access.shell === "sandboxed" ? await writableFolders(team, folder) : undefined,
      schema,
      model,
      session: member?.session ?? continued,
      program: {
        cwd: worktree,
        env: {
          ...place.env,
          // Its look for a newer npm would be reported as a denied call, each time.
          npm_config_update_notifier: "false",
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
      onNotice,
      onDenied: watch.onDenied,
      onSession: keepSession,
      mayStartAfresh: continued !== undefined,
      onTurn: () => amendAttempt(team.repo, attempt, { usage: conversation.usage }),
    },
  );
  watch.follow((now) => person.see(now));
  return {
    conversation,
    access,
    requests,
    person,
    isContinued: continued !== undefined,
    opening: continued ? `${words("session.continued")}\n\n${opening}` : opening,
    refusal,
    async store(answer) {
      // A person may have widened the scope since the claim.
      const now = await loadRun(team, claim.run);
      if (role.class !== "implementer" && hasShell) await discardScratch(team, now, attempt);
      const judge = (path: string): Problem | undefined =>
        documents ? pathProblem(run, now.state, task, path) : problem("DOCUMENT_UNASKED", { path });
      return storeAnswer(requests.addTo(answer, now), { worktree, result: claim.result, judge });
    },
  };
}

/** Whether an agent has neither a shell nor our tool for running checks. A command as a host can always run anything. */
export function runsNothing({ host }: Assignment, { run, state }: Snapshot, id: string): boolean {
  const task = taskOf(run, id);
  const role = roleOf(run, task);
  const access = role && accessOf(role, { write: writablePatterns(state, task), commands: [] }, {});
  return host.answers && access?.shell === "none" && access.write.length === 0;
}

/** A task's own checks, with those of the work that it judges. Where the plan has none, the project's stand in. */
async function checksToRun({ team, project }: DispatchContext, run: Run, task: Task): Promise<string[]> {
  // A verifier is there to run what others had to pass.
  const judged = roleOf(run, task)?.class === "verifier" ? run.order : task.reviews.map((id) => taskOf(run, id));
  const checks = [...new Set([task, ...judged].flatMap((each) => each.checks))];
  return checks.length > 0 ? checks : projectChecks(project, team.repo.env);
}
