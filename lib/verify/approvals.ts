import type { RunEvent, RunHeader } from "../generated/types.ts";
import type { ObjectReader } from "../git/objects.ts";
import { fingerprintOf, signerOf } from "../git/signatures.ts";
import { type Problem, problem, TeamError } from "../messages/errors.ts";

/** A person's word counts only over their signature: an approval, an edit or words of their own, a replan that could remove a gate. */
export function needsSignature(
  { approvers = [] }: RunHeader,
  event: Pick<RunEvent, "type"> & { quote?: string },
): boolean {
  return (
    approvers.length > 0 && ["approve", "change", "replan", "tell"].includes(event.type) && event.quote !== undefined
  );
}

/** The fingerprint of the approver who signed a commit, or why its signature does not count. */
export async function approverOf(
  objects: ObjectReader,
  { approvers = [] }: RunHeader,
  commit: string,
): Promise<string | Problem> {
  const key = signerOf(commit, await objects.read(commit));
  if (!key) return problem("APPROVAL_UNSIGNED");
  return approvers.some((line) => fingerprintOf(line) === key) ? key : problem("SIGNER_UNLISTED", { key });
}

/** Writes an event's commit, signed, and refuses before any ref moves if that signature would not count. */
export async function writeSigned<Written extends { tip: string }>(
  objects: ObjectReader,
  header: RunHeader,
  write: () => Promise<Written>,
): Promise<Written> {
  const refusal = (problems: Problem[], detail?: string): TeamError =>
    new TeamError(
      "SIGNATURE_NEEDED",
      { run: header.id, keys: (header.approvers ?? []).flatMap((line) => fingerprintOf(line) ?? []) },
      { problems, detail },
    );
  const written = await write().catch((error: unknown) => {
    throw error instanceof TeamError && error.code === "GIT_FAILED" ? refusal([], error.detail) : error;
  });
  const approver = await approverOf(objects, header, written.tip);
  if (typeof approver !== "string") throw refusal([approver]);
  return written;
}
