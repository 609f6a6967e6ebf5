import { schema } from "../generated/event.js";
import type { RunEvent } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { schemaProblems } from "../project/validation.ts";

/** An event cannot be taken back, and one that misses its schema would keep the run from ever verifying. */
export function requireWellFormed(run: string, event: RunEvent): void {
  const problems = schemaProblems(schema, JSON.parse(JSON.stringify(event)));
  if (problems.length > 0) throw new TeamError("INVALID_VALUE", { command: event.type, run }, { problems });
}
