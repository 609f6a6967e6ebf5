import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { schema } from "../../generated/result.js";
import { type Problem, problem } from "../../messages/errors.ts";
import { isRecord, type Outline } from "../../project/validation.ts";
import { cleanPath } from "../../protocol/globs.ts";
import { storedJson } from "../../protocol/paths.ts";
import { replaceFile } from "../../system/files.ts";
import { withProperties } from "../hosts/output-schema.ts";

const DOCUMENTS = {
  type: "array",
  description: "The files that you deliver, each with its whole text.",
  items: {
    type: "object",
    properties: { path: { type: "string" }, content: { type: "string" } },
    required: ["path", "content"],
  },
};

const WORK_VERDICT = { enum: ["blocked"], description: "Only if you cannot go on. Finished work has no verdict." };

/** Of a result, the keys that a task can use. A role that cannot write gives its documents too. */
export function answerSchema(withDocuments: boolean, keys: string[], isReview: boolean): Outline {
  const unused = Object.keys(schema.outline.properties ?? {}).filter((key) => !keys.includes(key));
  return withProperties(schema.outline, {
    ...Object.fromEntries(unused.map((key) => [key, undefined])),
    ...(!isReview && { verdict: WORK_VERDICT }),
    documents: withDocuments ? DOCUMENTS : undefined,
  });
}

export interface Destination {
  worktree: string;
  /** The result file. */
  result: string;
  /** Why a document may not be written there. */
  judge(path: string): Problem | undefined;
}

/** Writes an answer's documents as files, and the rest of it as the result, which `finish` then judges. */
export function storeAnswer(answer: unknown, { worktree, result: resultFile, judge }: Destination): Problem[] {
  if (!isRecord(answer) || !answer.summary) return [problem("ANSWER_MISSING")];
  const { documents, ...result } = answer;
  const write = (path: string, text: string): Problem | undefined => {
    if (!isPlainPlace(worktree, path)) return problem("DOCUMENT_PLACE", { path });
    replaceFile(join(worktree, path), text);
    return undefined;
  };
  const problems = [documents ?? []].flat().map((document) => {
    const { path, content } = isRecord(document) ? document : {};
    if (typeof path !== "string" || typeof content !== "string") return problem("DOCUMENT_FORM");
    const name = cleanPath(path.replace(`${worktree}/`, ""));
    return judge(name) ?? write(name, content);
  });
  return [...problems, write(relative(worktree, resultFile), storedJson(result))].flatMap((found) => found ?? []);
}

/** A link among the folders would send the write somewhere that the scope does not name. */
function isPlainPlace(root: string, path: string): boolean {
  if (/\p{Cc}/u.test(path)) return false;
  let present = path;
  while (!existsSync(join(root, present))) present = dirname(present);
  const isFolder = statSync(join(root, present)).isDirectory();
  return isFolder === (present !== path) && realpathSync(join(root, present)) === join(realpathSync(root), present);
}
