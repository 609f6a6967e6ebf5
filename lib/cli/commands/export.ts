import { relative } from "node:path";
import { say, shellWord } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { verifiedRun } from "../views/verify.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Write a run's proof into one file, which verifies without git",
  arguments: "[RUN]",
  options: { output: { value: "FILE", short: "o", help: "Where to write it. Default: <RUN>.evidence" } },
  examples: ["team export", "team export RUN-5d1c0b7e9a42 --output release.evidence"],
  async run({ args: [run], flags, team }) {
    const { exportEvidence } = await import("../../commands/verify/evidence.ts");
    const exported = await exportEvidence(await team(), { run: run ?? flags.run, file: flags.output });
    const file = shellWord(relative(".", exported.file));
    return { json: exported, text: () => lines(verifiedRun(exported), say("export.done", { file })) };
  },
});
