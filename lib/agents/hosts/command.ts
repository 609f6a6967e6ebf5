import { runShell } from "../../system/program.ts";
import { exitOutcome, type Host } from "./host.ts";

/** Whole lines where they fit into one entry of the feed. */
const PIECES = /.{1,4000}$|.{0,3999}\n|.{4000}/gs;

/** Any shell command as an agent. It gets the sheet on its standard input too. */
export function commandHost(name: string, command: string, resubmits = false): Host {
  return {
    name,
    answers: false,
    resubmits,
    async run({ prompt, model, program, report }) {
      const env = { ...program.env, TEAM_MODEL: model };
      const onOutput = (text: string): void => {
        for (const [lines] of text.matchAll(PIECES)) report("output", lines.trimEnd());
      };
      return exitOutcome(await runShell(command, { ...program, env, input: prompt, onOutput }));
    },
  };
}
