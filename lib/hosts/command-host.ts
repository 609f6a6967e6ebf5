import { runShell } from "../system/program.ts";
import type { Host } from "./host.ts";

/** Any shell command as an agent. It gets the sheet on its standard input too. */
export function commandHost(name: string, command: string): Host {
  return {
    name,
    async run({ prompt, program }) {
      const { code, stopped, tail, ms } = await runShell(command, { ...program, input: prompt });
      const ending =
        stopped === "timeout" ? `It was stopped after ${program.timeoutSeconds} s.` : `It exited with ${code}.`;
      return { failure: code === 0 ? undefined : `${ending}\n${tail}`.trim(), usage: { ms } };
    },
  };
}
