import type { Team } from "../../clone/team.ts";
import { git } from "../../git/process.ts";
import { problem, TeamError } from "../../messages/errors.ts";
import { readTrailers, trailerLines } from "../../protocol/trailers.ts";

/** The `Team-` trailers of a message that may still have git's comments and diff below it. */
export async function draftTrailers({ repo }: Team, message: string): Promise<string[]> {
  if (!/^team-/im.test(message)) return [];
  const parsed = await git(repo, ["interpret-trailers", "--parse", "--no-divider"], { input: message });
  return trailerLines(readTrailers(`\n\n${parsed}`));
}

export function trailersRefused(trailers: string[]): TeamError {
  const problems = trailers.map((trailer) => problem("TRAILER_NOT_YOURS", { trailer }));
  return new TeamError("MESSAGE_REFUSED", {}, { problems });
}
