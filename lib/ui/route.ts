import * as z from "zod/mini";
import type { Team } from "../clone/team.ts";
import { TeamError } from "../messages/errors.ts";
import type { GoalDialogue } from "./goal-dialogue.ts";
import type { Operator } from "./operator.ts";

/** What one `team ui` holds. */
export interface Session {
  team: Team;
  operator: Operator;
  goals: GoalDialogue;
}

export const words = z.string().check(z.minLength(1));
export const digest = z.string().check(z.length(64));
export const ofRun = { run: words };
export const ofTask = { ...ofRun, task: words };

/** A handler that gets only input of this shape. */
export function route<Shape extends z.core.$ZodShape, Reply>(
  shape: Shape,
  handle: (session: Session, input: z.infer<z.ZodMiniObject<Shape>>) => Reply | Promise<Reply>,
): (session: Session, input: z.infer<z.ZodMiniObject<Shape>>) => Promise<Reply> {
  const schema = z.object(shape);
  return async (session, input) => handle(session, schema.safeParse(input).data ?? refuse());
}

export function refuse(): never {
  throw new TeamError("BAD_REQUEST", {});
}
