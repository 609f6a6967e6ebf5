import { z } from "zod";
import type { Team } from "../clone/team.ts";
import { TeamError } from "../messages/errors.ts";

/** A decision that is the person's. The server shows it, and acts only on what they enter. */
export class Form<Fields extends z.ZodObject = z.ZodObject> {
  readonly message: string;
  readonly fields: Fields;
  /** The same decision at a terminal. */
  readonly command: string;
  /** Undefined if the person chose to leave things as they are. */
  readonly act: (entered: z.infer<Fields>, ref: string) => Promise<object> | undefined;

  constructor({ message, fields, command, act }: Form<Fields>) {
    this.message = message;
    this.fields = fields;
    this.command = command;
    this.act = act;
  }
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  readOnly?: true;
  /** What the command of the same name prints under `--json`, or a form. */
  call(team: Team, input: z.infer<Input>): Promise<object>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool as unknown as Tool;
}

/** A tool's arguments, with the run that every tool but `start` and `roles` takes. */
export function inRun<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & { run: z.ZodOptional<z.ZodString> }, z.core.$strict> {
  return z.strictObject({ ...shape, run: z.string().optional() });
}

export function badArguments(detail: string): never {
  throw new TeamError("BAD_ARGUMENTS", {}, { detail });
}

export function parseWith<Schema extends z.ZodType>(schema: Schema, value: unknown): z.infer<Schema> {
  const { success, data, error } = schema.safeParse(value);
  return success ? data : badArguments(z.prettifyError(error));
}
