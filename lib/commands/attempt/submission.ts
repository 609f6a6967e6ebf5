import { existsSync } from "node:fs";
import { schema } from "../../generated/result.js";
import type { Result } from "../../generated/types.ts";
import { type Problem, TeamError } from "../../messages/errors.ts";
import { locate, parseSource } from "../../project/reading/parse.ts";
import { decodeSource, readSource } from "../../project/reading/source.ts";
import { isRecord, schemaProblems, tidy } from "../../project/validation.ts";
import { cleanPath } from "../../protocol/globs.ts";
import type { Task } from "../../protocol/graph.ts";

export interface Submission {
  result: Result;
  /** With any, `result` is only a stand-in, so that the rest of the handoff can still be judged. */
  problems: Problem[];
}

/** The result file, if there is one, with `given` laid over it. Without a summary, the task's goal stands in. */
export async function readSubmission(path: string, task: Task, given: Partial<Result> = {}): Promise<Submission> {
  const standIn: Result = { summary: task.goal, ...(task.kind === "review" && { verdict: "pass" }) };
  try {
    const source = existsSync(path) ? readSource(path) : undefined;
    const written = (source && (await parseSource(source))) ?? {};
    const value = isRecord(written)
      ? tidy(
          {
            summary: task.goal,
            ...(tidy(written, schema.outline) as object),
            ...(tidy(given, schema.outline) as object),
          },
          schema.outline,
        )
      : written;
    // What is given in memory has the same limit as a file.
    decodeSource(path, Buffer.from(JSON.stringify(value)));
    if (schema.validate(value)) return { result: withCleanPaths(value), problems: [] };
    const problems = schemaProblems(schema, value);
    return { result: standIn, problems: source ? await locate(source, problems) : problems };
  } catch (error) {
    if (error instanceof TeamError && error.problems.length > 0) return { result: standIn, problems: error.problems };
    throw error;
  }
}

/** The result that the rules are to judge: none, if it could not be read. */
export function usableResult({ result, problems }: Submission): Result | undefined {
  return problems.length === 0 ? result : undefined;
}

function withCleanPaths({ $schema, ...result }: Result): Result {
  const issues = result.issues?.map((issue) => ({
    ...issue,
    path: issue.path?.trim() ? cleanPath(issue.path) : undefined,
    task: issue.task?.trim() || undefined,
  }));
  // The stored form has no undefined values, and a replay must see what was decided on.
  return JSON.parse(JSON.stringify({ ...result, issues }));
}
