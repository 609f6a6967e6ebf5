// Our tools for the agent of one attempt. None takes a command, a task or a run from the agent, and none approves.

import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { z } from "zod";
import type { BegunAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import type { Team } from "../../clone/team.ts";
import { tryChecks } from "../../commands/attempt/try-checks.ts";
import { grantRequested, isGrantable, MOST_REQUESTED, outsideScope } from "../../commands/decide/scope-requests.ts";
import { requireWorktree } from "../../git/worktrees.ts";
import { loadRun } from "../../history/snapshot.ts";
import { briefText } from "../../messages/brevity.ts";
import { say } from "../../messages/catalogue.ts";
import { describeProblem } from "../../messages/errors.ts";
import { firstNames } from "../../messages/lists.ts";
import { lines } from "../../messages/text-layout.ts";
import type { Project } from "../../project/config.ts";
import { requestProblems } from "../../protocol/allow.ts";
import { cleanPath, isWithin } from "../../protocol/globs.ts";
import { roleOf, taskOf } from "../../protocol/graph.ts";
import { writeProblem } from "../../protocol/plan-paths.ts";
import { pathsOutOfScope } from "../../protocol/scope.ts";
import { realDestination } from "../../system/places.ts";
import { installIfChanged } from "../../worktrees/install.ts";
import { widenSparse } from "../../worktrees/sparse.ts";
import { type Access, type TeamTool, withinEditLimits } from "../hosts/access.ts";
import { agentTool } from "./define.ts";
import { editProblem } from "./edit-scope.ts";
import type { Requests } from "./requests.ts";
import type { AgentTool, Desk, Person } from "./tool.ts";

export interface DeskContext {
  team: Team;
  project: Project;
  attempt: BegunAttempt & { worktree: string };
  access: Access;
  /** What `run_checks` runs. */
  checks: string[];
  requests: Requests;
  person: Person;
}

const words = z.string().trim().min(1).max(2000);

const TOOLS: Record<TeamTool, (context: DeskContext) => AgentTool> = {
  run_checks: (context) =>
    agentTool({
      name: "run_checks",
      description:
        "Runs the checks of your task on your files as they are now, outside your sandbox, so tests can listen on ports. " +
        "It also says what else would have your work refused. It hands nothing off.",
      input: z.strictObject({}),
      call: (_input, signal) => runChecks(context, signal),
    }),
  install_dependencies: (context) =>
    agentTool({
      name: "install_dependencies",
      description:
        "Installs what the project's manifests name, with the network, and updates the lock file. " +
        "To add a dependency, first write it into the manifest, such as package.json, then call this.",
      input: z.strictObject({}),
      call: (_input, signal) => install(context, signal),
    }),
  request_paths: (context) =>
    agentTool({
      name: "request_paths",
      description:
        "Asks to change files outside your scope. They are granted at once where the plan allows; else this waits for the person's answer.",
      input: z.strictObject({
        paths: z.array(words).min(1).max(MOST_REQUESTED).describe("Files, from the project's root. No globs."),
        reason: words.describe("Why your task needs them. The reviewer and the person read this."),
      }),
      call: ({ paths, reason }, signal) => requestPaths(context, paths, reason, signal),
    }),
  ask_person: ({ requests, person }) =>
    agentTool({
      name: "ask_person",
      description:
        "Asks the person for a fact or a decision that only they can give, and waits for the answer. " +
        "That can take long, so do not ask what you can find out or reasonably decide.",
      input: z.strictObject({ question: words }),
      async call({ question }, signal) {
        const reply = await person.ask({ kind: "fact", text: question }, signal);
        if (reply?.words) return say("agent.answer", { words: reply.words });
        requests.ask(question);
        return say("agent.asked");
      },
    }),
};

export function openDesk(context: DeskContext): Desk {
  return {
    tools: context.access.teamTools.map((name) => TOOLS[name](context)),
    objectionToEdit: (file) => objectionToEdit(context, file),
    async objectionToCall(call, signal) {
      const reply = await context.person.ask({ kind: "permission", text: call }, signal);
      if (reply?.granted) return undefined;
      return reply?.words ? say("agent.refused", { words: reply.words }) : say("agent.denied");
    },
  };
}

async function runChecks({ team, attempt, access, checks }: DeskContext, signal: AbortSignal): Promise<string> {
  const tried = await tryChecks({ ...team, signal }, attempt, checks);
  const now = await loadRun(team, attempt.run);
  // What an agent without a scope leaves is thrown away, and a path that needs no person is granted at the handoff.
  const isHarmless = (path: string): boolean =>
    tried.outOfScope.includes(path) && (access.write.length === 0 || isGrantable(now, attempt.task, path));
  const problems = tried.problems.filter(({ code, path }) => code !== "CHECK_FAILED" && !(path && isHarmless(path)));
  return lines(
    checks.length === 0 && say("agent.noChecks"),
    ...tried.checks.map(({ command, exit }) =>
      say(exit === 0 ? "agent.checkPassed" : "agent.checkFailed", { command }),
    ),
    ...problems.map(describeProblem),
    tried.leftByChecks.length > 0 && say("agent.leftByChecks", { paths: firstNames(tried.leftByChecks, 20) }),
    tried.output,
  );
}

async function install({ team, project, attempt }: DeskContext, signal: AbortSignal): Promise<string> {
  const worktree = requireWorktree(team.repo, attempt.worktree);
  const log = logPath(team.repo, attempt.run, attempt);
  const { ran, failure } = await installIfChanged({ ...team, signal }, project, worktree, log, { force: true });
  if (!failure) return say(ran ? "agent.installed" : "agent.nothingToInstall");
  return lines(say("agent.checkFailed", { command: failure.command }), briefText(failure.output));
}

async function requestPaths(
  context: DeskContext,
  given: string[],
  reason: string,
  signal: AbortSignal,
): Promise<string> {
  const { team, attempt, access, requests, person } = context;
  const paths = given.map((path) => cleanPath(isAbsolute(path) ? relative(attempt.worktree, path) : path));
  const before = await loadRun(team, attempt.run);
  const task = taskOf(before.run, attempt.task);
  const neverFor = (path: string): string | undefined =>
    withinEditLimits(access, path)
      ? writeProblem(path, roleOf(before.run, task))?.summary
      : say("agent.beyondRole", { path });
  const possible = paths.filter((path) => !neverFor(path));
  let now = await grantRequested(team, attempt.run, attempt, possible, reason);
  // The person is not kept waiting for twice.
  const toAsk = outsideScope(now, task.id, possible).filter((path) => !requests.isWanted(path));
  const reply = toAsk.length > 0 ? await person.ask({ kind: "paths", text: reason, paths: toAsk }, signal) : undefined;
  if (toAsk.length > 0) now = await loadRun(team, attempt.run);
  await widenSparse(team, now, attempt);
  const outside = outsideScope(now, task.id, possible);
  const granted = possible.filter((path) => !outside.includes(path));
  const missing = reply ? [] : outside;
  requests.wantPaths(missing, reason);
  return lines(
    granted.length > 0 && say("agent.granted", { paths: granted }),
    ...paths.map(neverFor),
    reply?.words && say(outside.length > 0 ? "agent.refused" : "agent.answer", { words: reply.words }),
    ...(missing.length > 0 ? requestProblems(now.run, now.state, task, missing).map(describeProblem) : []),
    missing.length > 0 && say("agent.pathsAsked", { paths: missing }),
  );
}

async function objectionToEdit({ team, attempt, access }: DeskContext, file: string): Promise<string | undefined> {
  const root = realpathSync(attempt.worktree);
  const place = realDestination(resolve(root, file));
  if (!isWithin(place, root)) return say("agent.editDenied", { why: say("agent.outsideWorktree", { path: file }) });
  const path = relative(root, place);
  if (!withinEditLimits(access, path)) return say("agent.editDenied", { why: say("agent.beyondRole", { path }) });
  const now = await loadRun(team, attempt.run);
  await widenSparse(team, now, attempt);
  const found = await editProblem(requireWorktree(team.repo, attempt.worktree), now, attempt.task, path);
  if (!found) return undefined;
  const mayAsk = access.teamTools.includes("request_paths") && pathsOutOfScope([found]).length > 0;
  return lines(say("agent.editDenied", { why: found.summary }), mayAsk && say("agent.mayRequest"));
}
