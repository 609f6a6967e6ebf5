import { existsSync } from "node:fs";
import { join } from "node:path";
import { localPath } from "../../clone/local.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import { schema } from "../../generated/authorization.js";
import type { Authorization, RunHeader, Statement } from "../../generated/types.ts";
import { settingsFolder } from "../../history/project-of-run.ts";
import { findProject, hasProject } from "../../project/config.ts";
import { AUTHORIZATION_FILE } from "../../project/grants.ts";
import { readVersioned } from "../../project/reading/parse.ts";
import { readSource } from "../../project/reading/source.ts";
import { FORMAT_VERSION, storedJson } from "../../protocol/paths.ts";
import { readJson, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";

/** This clone remembers revocations, so that a checkout or a stash of the file cannot revive a grant. */
function revocationsPath({ repo }: Team): string {
  return localPath(repo, "revocations.json");
}

function readRevocations(team: Team): Record<string, Statement> {
  return readJson(revocationsPath(team)) ?? {};
}

/** The user's ledger as it is now, for a run on its base branch. Never a run's own copy, or an agent's. */
export async function readLedger(team: Team, header?: RunHeader): Promise<Authorization> {
  const folder = header
    ? await settingsFolder(team, header, AUTHORIZATION_FILE)
    : (await findProject(team.repo, team.checkout))?.settings;
  const own = join(team.checkout, AUTHORIZATION_FILE);
  // A sparse checkout has the file only once a grant has been changed in it.
  const path = folder && (hasProject(team.checkout) || !existsSync(own)) ? join(folder, AUTHORIZATION_FILE) : own;
  if (!existsSync(path)) return { format: FORMAT_VERSION, grants: [] };
  const ledger = await readVersioned(readSource(path, AUTHORIZATION_FILE), schema);
  const revocations = readRevocations(team);
  for (const grant of ledger.grants) grant.revoked ??= revocations[grant.id];
  return ledger;
}

/** Lets `change` edit the ledger in place, and saves it if it did. */
export function updateLedger<Value>(team: Team, change: (ledger: Authorization) => Value): Promise<Value> {
  return withLock(lockPath(team, "authorization"), async () => {
    const ledger = await readLedger(team);
    const before = storedJson(ledger);
    const value = change(ledger);
    if (storedJson(ledger) === before) return value;
    const revoked = ledger.grants.flatMap((grant) => (grant.revoked ? [[grant.id, grant.revoked]] : []));
    replaceFile(revocationsPath(team), storedJson({ ...readRevocations(team), ...Object.fromEntries(revoked) }));
    replaceFile(join(team.checkout, AUTHORIZATION_FILE), storedJson(ledger));
    return value;
  });
}
