export type { Activity, AttemptEnd } from "./agents/dispatch/activity.ts";
export type { AgentOptions } from "./agents/dispatch/assignment.ts";
export { type Dispatched, type DispatchOptions, dispatch } from "./agents/dispatch/dispatcher.ts";
export { type Checkup, type Diagnosis, doctor } from "./agents/doctor/doctor.ts";
export type { FailingBase, FailingChecks } from "./agents/drafting/base-trial.ts";
export { type DraftOptions, draftPlan, type PlanDraft } from "./agents/drafting/goal.ts";
export type { GoalOptions, Halted } from "./agents/drafting/start-goal.ts";
export { readTaskList } from "./agents/drafting/task-list.ts";
export { type Left, removeTeam } from "./agents/leave.ts";
export { type BindOptions, bind, type Members, members, unbind } from "./agents/members/binding.ts";
export type { Queued, QueuedRun } from "./agents/queue.ts";
export { type Reviewed, type ReviewOptions, review } from "./agents/review-round.ts";
export {
  continueRun,
  type Ran,
  type RunGoalOptions,
  type RunOptions,
  type RunPlanOptions,
  type RunStepOptions,
  runGoal,
  runPlan,
  runStep,
} from "./agents/run.ts";
export { type SetUp, type SetupOptions, setup } from "./agents/setup/setup.ts";
export { openTeam, type RunOption, type Team, type TeamOptions } from "./clone/team.ts";
export { type Claim, type ClaimOptions, claim } from "./commands/attempt/claim.ts";
export { type Cleaned, type CleanOptions, clean } from "./commands/attempt/clean.ts";
export { type Finished, type FinishOptions, finish } from "./commands/attempt/finish.ts";
export { type Released, type ReleaseOptions, release } from "./commands/attempt/release.ts";
export { checkGrant, grant, listGrants, revoke } from "./commands/authorize/manage.ts";
export { importFile } from "./commands/configure/import.ts";
export { type Initialised, type InitOptions, init } from "./commands/configure/init.ts";
export { addRole, aliasRole, lintRoles, listRoles, type RoleView, showRole } from "./commands/configure/roster.ts";
export { type Routed, type RouteOptions, route, writeRouting } from "./commands/configure/route.ts";
export { type Validated, validate } from "./commands/configure/validate.ts";
export { authorOfLine, type Comment } from "./commands/decide/comments.ts";
export { type AllowOptions, allow, cancel, pause, type ResumeOptions, resume } from "./commands/decide/control.ts";
export { type Answer, approve, type GateView, gate, type Rejection, reject } from "./commands/decide/gates.ts";
export { type AnswerOptions, answer, questions } from "./commands/decide/live-questions.ts";
export { type Telling, type TellOptions, tell } from "./commands/decide/tell.ts";
export { updateIndex } from "./commands/land/artifact-index.ts";
export { type Landed, type LandOptions, land } from "./commands/land/land.ts";
export { type PullRequest, type PullRequestOptions, pushForReview } from "./commands/land/pull-request.ts";
export { type Synced, type SyncOptions, sync } from "./commands/land/sync.ts";
export {
  type ActivityOptions,
  type AgentActivity,
  activity,
  followActivity,
  type Happening,
} from "./commands/show/activity.ts";
export { type AttemptDetail, attemptDetail } from "./commands/show/attempt-detail.ts";
export { type Changes, type ChangesOptions, changes } from "./commands/show/changes.ts";
export { type Diff, type DiffOptions, diff } from "./commands/show/diff.ts";
export {
  type ChangedFile,
  type Comparison,
  type FilePatch,
  fileBytes,
  filePatches,
} from "./commands/show/file-changes.ts";
export { type GateSummary, gateSummary } from "./commands/show/gate-summary.ts";
export { type Log, type LogEntry, log } from "./commands/show/log.ts";
export { mermaidOf } from "./commands/show/mermaid.ts";
export { outcome, type RunOutcome } from "./commands/show/outcome.ts";
export { changesSinceLastAttempt } from "./commands/show/own-change.ts";
export { markdownReport, type Report, report } from "./commands/show/report.ts";
export { type RunSummary, runs } from "./commands/show/runs.ts";
export type { IdleAttempt } from "./commands/show/standstill.ts";
export { type Next, next, type Status, status, type TaskStatus } from "./commands/show/status.ts";
export { graph, type TaskGraph } from "./commands/show/task-graph.ts";
export { type Why, type WhyOptions, why } from "./commands/show/why.ts";
export { type Replanned, type ReplanOptions, replan } from "./commands/start/replan.ts";
export { type Started, type StartOptions, start } from "./commands/start/start.ts";
export {
  listSteps,
  planStep,
  type StepOptions,
  type StepPlan,
  type StepTaken,
  takeStep,
} from "./commands/start/steps.ts";
export { type HandedIn, type HandInOptions, handIn } from "./commands/try/hand-in.ts";
export { type Tried, tryEnvironment, tryRun } from "./commands/try/try.ts";
export { type Exported, type ExportOptions, exportEvidence, verifyEvidence } from "./commands/verify/evidence.ts";
export { type Verified, type VerifiedRun, type VerifyOptions, Violation, verify } from "./commands/verify/verify.ts";
export type * from "./generated/types.ts";
export { type HookStatus, type HooksChanged, hookStatus, installHooks, uninstallHooks } from "./git-hooks/install.ts";
export { type ErrorCode, useLanguage } from "./messages/catalogue.ts";
export { type ErrorReport, type Problem, TeamError } from "./messages/errors.ts";
export { listTemplates } from "./project/templates.ts";
export type { LiveQuestion } from "./protocol/asking.ts";
