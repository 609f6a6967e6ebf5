/** The rules as pure functions, for other clients of the protocol. */
export type * from "../generated/types.ts";
export { TeamError } from "../messages/errors.ts";
export { type LiveQuestion, liveQuestions } from "./asking.ts";
export { commitMessage, trailersOf } from "./commit-message.ts";
export { decide, decideStart } from "./decide.ts";
export type { Decision } from "./decision.ts";
export { matches, mayOverlap, shapeOf } from "./globs.ts";
export { compileRun, type Run, type Task } from "./graph.ts";
export { resultPath, runFilePath, sheetPath, storedJson } from "./paths.ts";
export { digestOf } from "./pins.ts";
export { planProblems } from "./plan-checks.ts";
export { automaticStep, phaseOf, readinessIn, readyTasks } from "./readiness.ts";
export { recordedFiles } from "./recorded-files.ts";
export { indexState, type RunState, serializeState } from "./state.ts";
