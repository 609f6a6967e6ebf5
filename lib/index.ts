export type * from "./generated/types.ts";
export type { AgentOptions } from "./hosts/dispatch/assignment.ts";
export type { AttemptEnd } from "./hosts/dispatch/attempt.ts";
export { type Activity, type Dispatched, type DispatchOptions, dispatch } from "./hosts/dispatch/dispatcher.ts";
export { type Checkup, type Diagnosis, doctor } from "./hosts/doctor/doctor.ts";
export { type BindOptions, bind, type Members, members, unbind } from "./hosts/members/binding.ts";
export { type DraftOptions, draftPlan, type PlanDraft } from "./hosts/planning/goal.ts";
export { type Reviewed, type ReviewOptions, review } from "./hosts/review.ts";
export { type SetUp, type SetupOptions, setup } from "./hosts/setup/setup.ts";
export { type ErrorCode, useLanguage } from "./messages/catalogue.ts";
export { type ErrorReport, type Problem, TeamError } from "./messages/errors.ts";
export { listTemplates } from "./project/templates.ts";
export { type Claim, type ClaimOptions, claim } from "./runs/attempts/claim.ts";
export { type Cleaned, type CleanOptions, clean } from "./runs/attempts/clean.ts";
export { type Finished, type FinishOptions, finish } from "./runs/attempts/finish.ts";
export { type Released, type ReleaseOptions, release } from "./runs/attempts/release.ts";
export { importFile } from "./runs/checkout/import.ts";
export { type Initialised, type InitOptions, init } from "./runs/checkout/init.ts";
export { addRole, lintRoles, listRoles, type RoleView, showRole } from "./runs/checkout/roster.ts";
export { type Routed, type RouteOptions, route, writeRouting } from "./runs/checkout/route.ts";
export { type Validated, validate } from "./runs/checkout/validate.ts";
export { type AllowOptions, allow, cancel, pause, type ResumeOptions, resume } from "./runs/decisions/control.ts";
export { type Answer, approve, type GateView, gate, type Rejection, reject } from "./runs/decisions/gates.ts";
export { checkGrant, grant, listGrants, revoke } from "./runs/grants/manage.ts";
export { type HookStatus, type HooksChanged, hookStatus, installHooks, uninstallHooks } from "./runs/hooks/install.ts";
export { updateIndex } from "./runs/landing/artifact-index.ts";
export { type Landed, type LandOptions, land } from "./runs/landing/land.ts";
export { type PullRequest, type PullRequestOptions, pushForReview } from "./runs/landing/pull-request.ts";
export { type Synced, type SyncOptions, sync } from "./runs/landing/sync.ts";
export { type Replanned, type ReplanOptions, replan } from "./runs/planning/replan.ts";
export { type Started, type StartOptions, start } from "./runs/planning/start.ts";
export {
  listSteps,
  planStep,
  type StepOptions,
  type StepPlan,
  type StepTaken,
  takeStep,
} from "./runs/planning/steps.ts";
export { openTeam, type RunOption, type Team, type TeamOptions } from "./runs/team.ts";
export { type Exported, type ExportOptions, exportEvidence, verifyEvidence } from "./runs/verify/evidence.ts";
export { type Verified, type VerifiedRun, type VerifyOptions, Violation, verify } from "./runs/verify/index.ts";
export { type Diff, type DiffOptions, diff } from "./runs/views/diff.ts";
export { type Log, type LogEntry, log } from "./runs/views/log.ts";
export { mermaidOf } from "./runs/views/mermaid.ts";
export { outcome, type RunOutcome } from "./runs/views/outcome.ts";
export { markdownReport, type Report, report } from "./runs/views/report.ts";
export type { IdleAttempt } from "./runs/views/standstill.ts";
export { type Next, next, type Status, status, type TaskStatus } from "./runs/views/status.ts";
export { graph, type TaskGraph } from "./runs/views/task-graph.ts";
export { type Why, type WhyOptions, why } from "./runs/views/why.ts";
