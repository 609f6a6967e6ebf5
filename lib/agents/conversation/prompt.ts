import { readFileSync } from "node:fs";
import type { Team } from "../../clone/team.ts";
import type { Claim } from "../../commands/attempt/claim.ts";
import { indented } from "../../commands/brief/markdown.ts";
import { BY_HAND } from "../../commands/brief/sheet.ts";
import { diff } from "../../commands/show/diff.ts";
import type { Task } from "../../protocol/graph.ts";
import { type Access, FILE_COMMANDS } from "../hosts/access.ts";

const DIFF_LIMIT = 200_000;

/** The sheet's instruction to those who work by hand. */
const FINISH_BY_HAND = new RegExp(`^${BY_HAND} .*\`team finish\`.*$`, "gm");

export interface Briefing {
  task: Task;
  claim: Claim;
  access: Access;
  /** It returns its documents in its answer. */
  documents: boolean;
  /** Its session holds earlier handoffs. */
  resumed: boolean;
}

/** The sheet, as an agent that answers through its host needs it. */
export async function hostedPrompt(team: Team, { task, claim, access, documents, resumed }: Briefing): Promise<string> {
  const sheet = readFileSync(claim.sheet, "utf8").trimEnd();
  const isReview = task.kind === "review";
  // An adviser pins nothing of its own, so it is shown the whole run's change.
  const patch =
    (isReview || task.advises) && (await diff(team, { run: claim.run, task: isReview ? task.id : undefined })).patch;
  const rest = patch && patch.length > DIFF_LIMIT ? "\n[cut short; read the files]" : "";
  return [
    `You have one task of the run ${claim.run}. Its sheet follows. Your working directory is ${claim.worktree}.`,
    resumed &&
      "This is a new handoff. It replaces every earlier sheet in this session, whose folders are gone. Read files afresh.",
    sheet.replace(FINISH_BY_HAND, "End by giving your result as your structured output. For example:"),
    patch && `## The diff ${isReview ? "under review" : "so far"}\n\n${indented(patch.slice(0, DIFF_LIMIT) + rest)}`,
    "## How this session works",
    "Nobody watches it, and what is not permitted is denied. Do not commit, write a result file or run `team`: " +
      "your structured output is your result, and your work is checked and handed off when you have given it.",
    access.write.length === 0 && "Change no file yourself.",
    documents && "Give each document that your scope names in `documents`, with its path and its whole text.",
    FILE_COMMANDS.every((each) => access.commands.includes(each)) &&
      `Where your edit tools cannot delete, rename or restore a file, use: ${FILE_COMMANDS.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function refusalPrompt(reasons: string): string {
  return `## Your result was refused\n\n${indented(reasons)}\n\nYour files are as you left them. Mend this, then give your whole result again.`;
}
