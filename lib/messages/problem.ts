import type { PhraseKey } from "./catalogue.ts";

/** Problems are the phrases whose keys are written like error codes. */
export type ProblemCode = Extract<PhraseKey, Uppercase<string>>;

/** One of several things that are wrong at once. */
export interface Problem {
  code: ProblemCode;
  summary: string;
  /** The path in the project that it is about. */
  path?: string;
  /** The document that it lies in. */
  file?: string;
  line?: number;
  /** Where in a document it lies, until that is turned into a line. */
  at?: (string | number)[];
}
