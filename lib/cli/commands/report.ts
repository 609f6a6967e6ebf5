import { localPath } from "../../clone/local.ts";
import { selectRun } from "../../journal/selection.ts";
import { defineCommand } from "../command.ts";
import { documentOutput, FORCE_OPTION, formatFrom } from "../views/document-output.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Write a run's report as one HTML file, or as Markdown for a pull request",
  options: {
    format: { value: "FORMAT", help: "html or markdown. Default: by the ending of --output, else html" },
    output: {
      value: "FILE",
      short: "o",
      help: "Where to write it; - prints it. Default: Markdown is printed, HTML goes under .git",
    },
    ...FORCE_OPTION,
  },
  examples: [
    "team report",
    "team report -o report.html",
    "team report --format markdown | gh pr create --fill --body-file -",
  ],
  async run({ flags, team: open, usageError }) {
    const format = formatFrom({ html: [".html", ".htm"], markdown: [".md", ".markdown"] }, flags, usageError);
    const team = await open();
    const run = await selectRun(team, flags);
    if (format === "markdown") {
      const { markdownReport } = await import("../../commands/show/report.ts");
      return documentOutput(await markdownReport(team, { run }), flags, { run, format });
    }
    const { htmlReport } = await import("../../ui/html-report.ts");
    const file = flags.output ? flags : { output: localPath(team.repo, "reports", `${run}.html`), force: true };
    return documentOutput(await htmlReport(team, { run }), file, { run, format });
  },
});
