// What the forms of `ask` have in common.
import { z } from "zod";
import type { Team } from "../clone/team.ts";
import type { Status } from "../commands/show/status.ts";
import { say } from "../messages/catalogue.ts";
import { firstRows } from "../messages/lists.ts";
import { block, lines } from "../messages/text-layout.ts";
import { oneLine } from "../protocol/text.ts";
import { Form, inRun } from "./tool.ts";

export const MOST_PATHS = 40;
const PATCH_SHOWN = 4000;

export const askInput = inRun({
  about: z.enum(["gate", "question", "tell", "try", "allow", "sync", "land", "cancel", "remove"]),
  task: z.string().optional(),
  words: z.string().optional(),
  paths: z.array(z.string()).optional(),
});

export type Asker = (team: Team, now: Status, subject: z.infer<typeof askInput>) => Promise<Form | object>;

export function pathList(heading: string, paths: string[]): string {
  return block(
    heading,
    firstRows(paths, MOST_PATHS, (first) => lines(...first.map((path) => oneLine(path)))),
  );
}

/** Fields of which some apply only at times. Those left out read as not filled in. */
export function someOf<Shape extends Record<string, z.ZodType | undefined>>(
  shape: Shape,
): z.ZodObject<{ [Name in keyof Shape]: NonNullable<Shape[Name]> }> {
  return z.object(Object.fromEntries(Object.entries(shape).filter(([, field]) => field))) as never;
}

/** The choice has no default, so a client that accepts a form unseen decides nothing. */
export function choice<const Choices extends readonly string[]>(...choices: Choices): z.ZodType<Choices[number]> {
  return z.enum(choices).meta({ title: say("form.decision") });
}

export function confirmation(message: string, command: string, act: (ref: string) => Promise<object>): Form {
  return new Form({
    message,
    command,
    fields: z.object({ decision: choice("no", "yes") }),
    act: ({ decision }, ref) => (decision === "yes" ? act(ref) : undefined),
  }) as Form;
}

export function shownPatch(patch: string): string {
  return lines(patch.slice(0, PATCH_SHOWN).trimEnd(), patch.length > PATCH_SHOWN && say("form.patchCut"));
}
