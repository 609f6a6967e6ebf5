// A person's words are committed too, and "which key?" invites pasting one.

import { secretsInValue } from "../clone/secrets.ts";
import type { Team } from "../clone/team.ts";
import type { RunEvent } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { includedPaths } from "../worktrees/copy-list.ts";

/** What a person typed. An agent's words have their secrets cut out instead, since nobody could say them again. */
export function typedIn(event: RunEvent): unknown {
  switch (event.type) {
    case "tell":
    case "reject":
      return [event.quote, event.comments?.map(({ message }) => message)];
    case "approve":
    case "allow":
    case "replan":
      return event.quote;
    case "resume":
      return [event.answer, event.facts];
    case "pause":
      return event.question.text;
    case "cancel":
      return event.reason;
    default:
      return undefined;
  }
}

/** What `commit` holds already is no secret. */
export async function requireNoSecretIn(team: Team, commit: string, typed: unknown): Promise<void> {
  if (!typed) return;
  const copies = { checkout: team.checkout, copied: await includedPaths(team), commit };
  const [secret] = await secretsInValue(team.repo, copies, typed);
  if (secret) throw new TeamError("SECRET_IN_WORDS", { name: secret.name, file: secret.file });
}
