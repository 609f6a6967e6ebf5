import { runShell } from "../../system/program.ts";
import { exitOutcome, type Host } from "./host.ts";

/** Any shell command as an agent. It gets the sheet on its standard input too. */
export function commandHost(name: string, command: string, resubmits = false): Host {
  return {
    name,
    answers: false,
    resubmits,
    async run({ prompt, model, program }) {
      const env = { ...program.env, TEAM_MODEL: model };
      return exitOutcome(await runShell(command, { ...program, env, input: prompt }));
    },
  };
}
