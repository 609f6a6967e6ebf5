import type { Reviewed } from "../../agents/review-round.ts";
import type { Issue } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { block, indent, lines, paragraphs, pathAndLine, table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { EXIT, type Output } from "../command.ts";
import { pathTable, unreadableNote } from "./roles.ts";

/** The place comes first, as compilers print it, so that terminals and editors can follow it. */
function describeIssue({ id, path, line, message, remark }: Issue & { remark?: string }): string {
  const place = path && oneLine(pathAndLine(path, line));
  return lines(
    [place, id].filter(Boolean).join("  "),
    indent(lines(message.trim(), remark && say("review.remark", { remark: oneLine(remark) }))),
  );
}

function conclusion({ files, reviews, unfinished, issues, skipped, base }: Reviewed): string {
  if (unfinished.length > 0) return say("review.again");
  if (issues.length > 0)
    return say(reviews.length > 0 ? "review.decide" : "review.unchanged", { count: issues.length });
  if (files.length + skipped.length + reviews.length === 0) return say("review.noChange", { base: base.slice(0, 12) });
  return say("review.clean", { count: files.length });
}

export function reviewOutput(report: Reviewed): Output {
  const { reviews, unfinished, issues, fixed, dismissed, skipped, problems, interrupted } = report;
  const brief = (list: readonly Issue[]): string => table(list.map(({ id, message }) => [id, oneLine(message, 100)]));
  const text = (): string =>
    paragraphs(
      ...reviews.map(({ role = "", outcome, pins, summary }) =>
        block(
          say("review.verdict", { role: oneLine(role), verdict: say(`outcome.${outcome}`), count: pins.length }),
          summary.trim(),
        ),
      ),
      block(say("review.fixed"), brief(fixed)),
      block(say("review.dismissed"), brief(dismissed)),
      block(
        say("review.remarks"),
        lines(...reviews.flatMap((each) => (each.outcome === "pass" && each.issues) || []).map(describeIssue)),
      ),
      block(say("review.open"), lines(...issues.map(describeIssue))),
      block(say("review.skipped"), pathTable(skipped.map((path) => [path]))),
      unreadableNote(problems),
      block(
        say("review.unfinished"),
        lines(...unfinished.map(({ role, reason = say("review.stopped") }) => `${oneLine(role)}: ${reason}`)),
      ),
      conclusion(report),
    );
  const exit = interrupted
    ? EXIT.interrupted
    : unfinished.length > 0
      ? EXIT.failed
      : issues.length > 0
        ? EXIT.waiting
        : EXIT.done;
  return { json: report, text, exit };
}
