import { defineCommand } from "../command.ts";
import { documentOutput, FORCE_OPTION, formatFrom } from "../views/document-output.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Draw a run's task graph in the terminal, or as Mermaid or SVG",
  options: {
    format: { value: "FORMAT", help: "text, mermaid or svg. Default: by the ending of --output, else text" },
    output: { value: "FILE", short: "o", help: "Write it to this file" },
    ...FORCE_OPTION,
  },
  examples: ["team graph", "team graph --format mermaid", "team graph -o graph.svg"],
  async run({ flags, team, usageError }) {
    const format = formatFrom({ text: [".txt"], mermaid: [".mmd", ".mermaid"], svg: [".svg"] }, flags, usageError);
    const found = await (await import("../../commands/show/task-graph.ts")).graph(await team(), flags);
    const draw = {
      text: async () => `${(await import("../views/graph.ts")).graphText(found)}\n`,
      mermaid: async () => (await import("../../commands/show/mermaid.ts")).mermaidOf(found),
      svg: async () => (await import("../../ui/svg.ts")).svgOf(found),
    };
    const output = documentOutput(await draw[format](), flags, { ...found, format });
    return format === "text" ? { ...output, paint: (await import("../views/status.ts")).paintStatus } : output;
  },
});
