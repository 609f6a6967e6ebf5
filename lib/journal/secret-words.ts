// A person's words are committed too, and "which key?" invites pasting one.

import { secretsInValue, secretsOf, withoutSecrets } from "../clone/secrets.ts";
import type { Team } from "../clone/team.ts";
import { TeamError } from "../messages/errors.ts";
import { includedPaths } from "../worktrees/copy-list.ts";

/** What `commit` holds already is no secret. */
export async function requireNoSecretIn(team: Team, commit: string, typed: readonly unknown[]): Promise<void> {
  if (!typed.some(Boolean)) return;
  const copies = { checkout: team.checkout, copied: await includedPaths(team), commit };
  const [secret] = await secretsInValue(team.repo, copies, typed);
  if (secret) throw new TeamError("SECRET_IN_WORDS", { name: secret.name, file: secret.file });
}

/** For words that may be an agent's, and that must be recorded all the same. */
export async function withoutCheckoutsSecrets(team: Team, text: string): Promise<string> {
  return withoutSecrets(text, secretsOf({ checkout: team.checkout, copied: await includedPaths(team) }));
}
