import { runProgram } from "../../system/program.ts";
import { exitOutcome, type Host, type Job } from "./host.ts";
import { parseJson } from "./json-lines.ts";
import { hostSchema } from "./output-schema.ts";

export type Preset = (job: Job) => { args: string[]; env?: Record<string, string> };

/** A command line that reads a prompt and prints what the agent says. The schema goes in the prompt. */
export function presetHost(preset: Preset): (name: string, file: string) => Host {
  return (name, file) => ({
    name,
    answers: true,
    resubmits: true,
    async run(job) {
      const { args, env } = preset(job);
      const { prompt, schema, program } = job;
      const form = "Your last message must end with your structured output: one JSON object of this schema.";
      let said = "";
      const exit = await runProgram(file, args, {
        ...program,
        // opencode takes its folder from PWD.
        env: { ...program.env, ...env, PWD: program.cwd },
        input: `${prompt}\n\n${form}\n\n${JSON.stringify(hostSchema(schema))}\n`,
        onOutput(text, stream) {
          if (stream === "stdout") said += text;
          program.onOutput?.(text, stream);
        },
      });
      return { ...exitOutcome(exit), answer: lastObjectIn(said) };
    },
  });
}

/** Models put words before their JSON, and a code fence around it. */
function lastObjectIn(text: string): unknown {
  const end = text.lastIndexOf("}") + 1;
  for (const { index } of text.matchAll(/\{\s*"/g)) {
    const found = parseJson(text.slice(index, end));
    if (found) return found;
  }
  return undefined;
}
