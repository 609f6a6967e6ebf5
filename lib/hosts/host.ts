import type { FrozenRole, Usage } from "../generated/types.ts";
import type { Task } from "../protocol/graph.ts";
import type { Claim } from "../runs/claim.ts";
import type { ProgramOptions } from "../system/program.ts";

/** One turn of an agent on an attempt. */
export interface Job {
  task: Task;
  role?: FrozenRole;
  claim: Claim;
  /** The sheet's text. */
  prompt: string;
  /** To be passed on to `runProgram` or `runShell`. */
  program: ProgramOptions;
}

export interface HostOutcome {
  /** Why the agent did not get to the end, in the host's own words. */
  failure?: string;
  usage?: Usage;
}

/** Runs an agent in a worktree. Its result is left in the claim's result file. */
export interface Host {
  name: string;
  run(job: Job): Promise<HostOutcome>;
}
