// What the adapter must know of an agent that speaks the Agent Client Protocol (ACP).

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
