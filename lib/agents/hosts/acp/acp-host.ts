import type { Host } from "../host.ts";
import type { AcpAgent } from "./agent.ts";

/** The protocol's SDK is loaded only when an agent is run. */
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
