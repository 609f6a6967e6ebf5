import { replaceFile } from "../../system/files.ts";
import { runProgram } from "../../system/program.ts";
import { exitFailure, type Host, type Job } from "./host.ts";
import { parseJson } from "./json-lines.ts";
import { GEMINI_TOOLS } from "./names.ts";
import { hostSchema } from "./output-schema.ts";

type Preset = (job: Job) => { args: string[]; env?: Record<string, string> };

/** Without a terminal, Gemini CLI denies whatever it would ask about. */
const gemini: Preset = ({ access: { tools, write, commands, limits }, model, program }) => {
  const has = (tool: string): boolean => tools.includes(tool) && (tool === "Bash" || !limits.has(tool));
  const denied = Object.entries(GEMINI_TOOLS).flatMap(([tool, names]) => (has(tool) ? [] : names));
  const policy = `${program.log}.policy.toml`;
  replaceFile(policy, `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 999\n`);
  const prefixes = new Set(commands.map((command) => command.replace(/[ :]\*$/, "")));
  return {
    args: [
      `--approval-mode=${write.length > 0 ? "auto_edit" : "default"}`,
      // This one is added to the person's own policies. It only denies.
      `--admin-policy=${policy}`,
      // No server has this name, and an empty list would allow them all.
      "--allowed-mcp-server-names=-",
      // It splits this option's value at commas.
      ...[...prefixes].flatMap((each) => (each.includes(",") ? [] : `--allowed-tools=run_shell_command(${each})`)),
      ...(model ? [`--model=${model}`] : []),
      "--prompt=Do as the text above says.",
    ],
  };
};

/** Of opencode's rules, the last that matches wins. */
const opencode: Preset = ({ access: { tools, write, commands, limits }, model }) => {
  const allow = (names: string[]) => Object.fromEntries(names.map((name) => [name, "allow"]));
  const plain = tools.filter((tool) => /^(Read|Grep|Glob|Web)/.test(tool) && !limits.has(tool));
  const permission = {
    "*": "deny",
    ...allow([...plain.map((tool) => tool.toLowerCase()), ...(write.length > 0 ? ["edit"] : [])]),
    bash: { "*": "deny", ...allow(commands.map((command) => command.replace(/:\*$/, " *"))) },
  };
  return {
    args: ["run", ...(model ? [`--model=${model}`] : [])],
    env: { OPENCODE_PERMISSION: JSON.stringify(permission) },
  };
};

export const geminiHost = presetHost(gemini);
export const opencodeHost = presetHost(opencode);

/** A command line that reads a prompt and prints what the agent says. The schema goes in the prompt. */
function presetHost(preset: Preset): (name: string, file: string) => Host {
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
      return { failure: exitFailure(exit), answer: lastObjectIn(said) };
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
