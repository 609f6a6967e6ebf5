// What a sheet says of a person's words and edits.
import type { Told } from "../../generated/types.ts";
import type { Words } from "../../messages/agent-words.ts";
import { editedByHand, followedBy, isByHand } from "../../protocol/late-work.ts";
import { quoted } from "../../protocol/text.ts";
import { code, firstItems, introduced, joined, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";

export function describeTold(words: Words, { text, question }: Pick<Told, "text" | "question">): string {
  return quoted(
    question === undefined
      ? text
      : `${words("sheet.question", { text: question })}\n${words("sheet.answer", { text })}`,
  );
}

/** A reviewer also reads what its subjects were told, or it would take their obedience for a fault. */
export function toldSections({ snapshot: { run }, state, task, words }: Subject): Part[] {
  const follows = followedBy(run, task.id);
  const concerned = new Set([task.id, follows, ...task.reviews]);
  const told = (state.told ?? []).filter(
    (each) => each.followUp !== task.id && (!each.task || concerned.has(followedBy(run, each.task))),
  );
  const described = told.map((each) =>
    joined(
      each.followUp
        ? words("told.followUp", { task: each.followUp })
        : each.task && each.task !== task.id && words("told.toOther", { task: each.task }),
      describeTold(words, each),
    ),
  );
  return [
    follows !== task.id && section(words("told.followsTitle"), words("told.follows", { task: follows })),
    section(
      words("told.title"),
      told.length > 0 && words(task.kind === "review" ? "told.judge" : "told.obey"),
      ...described,
    ),
    section(
      words("told.editsTitle"),
      introduced(
        words(task.kind === "review" ? "told.editsJudge" : "told.editsKeep"),
        firstItems(words, editedByHand(run, state).map(code)),
      ),
      ...run.order.filter(isByHand).map(({ goal }) => quoted(goal)),
    ),
  ];
}
