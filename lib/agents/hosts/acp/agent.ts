// A host that speaks the Agent Client Protocol (ACP). The protocol's SDK is loaded only when one is run.

import type { Environment } from "../../../system/program.ts";
import type { Host, Job } from "../host.ts";

export interface Launch {
  args: string[];
  env?: Environment;
  /** The arguments or variables name the job's model. Otherwise it is chosen through the protocol. */
  setsModel?: boolean;
}

export interface MovedSession {
  id: string;
  from: string;
  /** The agent's program. */
  file: string;
}

export interface AcpAgent extends Pick<Host, "priced" | "loginProblem"> {
  /** How to start it. An agent asks us only about what its settings leave open, so this is where they are narrowed. */
  launch(job: Job): Launch;
  /** The tokens in its reply to a prompt are not those of the whole turn. */
  miscountsTokens?: boolean;
  /** Makes a session that began in another folder loadable in the job's. */
  moveSession?(session: MovedSession, program: Job["program"]): void | Promise<void>;
}

export function acpHost(agent: AcpAgent): (name: string, file: string) => Host {
  const { priced, loginProblem } = agent;
  return (name, file) => ({
    ...{ name, answers: true, resubmits: true, servesTools: true, priced, loginProblem },
    run: async (job) => (await import("./turn.ts")).runTurn(agent, file, job),
  });
}

/** An agent of which we know only the arguments that make it speak the protocol. */
export function plainAcpHost(args: string[]): (name: string, file: string) => Host {
  return acpHost({ launch: () => ({ args }) });
}
