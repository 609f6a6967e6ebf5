import type { Act, Why } from "../../commands/show/why.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { block, indent, lines } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";

function actText({ task, attempt, role, host, by, endedAt, outcome, summary, ref, handoff, run, commit }: Act): string {
  const who = oneLine([role, host && `(${host})`, by].filter(Boolean).join(" "));
  const verdict = outcome === "done" ? "" : `${say(`outcome.${outcome}`)}: `;
  return lines(
    say("why.attempt", { task, attempt, who, time: endedAt.slice(0, 19).replace("T", " ") }),
    indent(`${verdict}${oneLine(summary, 100)}${ref ? ` (${oneLine(ref, 60)})` : ""}`),
    indent(`${say("why.handoff", { handoff, run })}, ${commit.slice(0, 8)}`),
  );
}

function whyText(found: Why, typed: string): string {
  const { path, mode, sha256, run, written, outside, reviews, approvals, earlier, pending, uncommitted } = found;
  const list = (acts: Act[]): string => lines(...acts.map(actText));
  const origin = outside && say("why.outside", { ...outside, commit: outside.commit.slice(0, 8) });
  return lines(
    run && say("why.inRun", { run }),
    `${oneLine(path)}${sha256 ? `  sha256 ${sha256.slice(0, 12)}` : ""}`,
    block(say(mode ? "why.written" : "why.deleted"), written ? actText(written) : (origin ?? "")),
    block(say("why.reviewed"), list(reviews) || say("why.nobody")),
    block(say("why.approved"), list(approvals) || say("why.nobody")),
    block(say("why.earlier"), list(earlier)),
    uncommitted && say("why.uncommitted"),
    ...pending.map((other) => say("why.pending", { run: other, path: shellWord(typed) })),
  );
}

export const command = defineCommand({
  group: "Look",
  summary: "Show who wrote a file, and who reviewed and approved its exact bytes",
  arguments: "PATH",
  examples: ["team why lib/limiter.js", "team why lib/limiter.js --run RUN-5d1c0b7e9a42"],
  async run({ args: [path = ""], flags, team }) {
    const found = await (await import("../../commands/show/why.ts")).why(await team(), { ...flags, path });
    return { json: found, text: () => whyText(found, path) };
  },
});
