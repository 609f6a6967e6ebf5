import { agreeToServe } from "../clone/serving.ts";
import { lockPath, type Team } from "../clone/team.ts";
import type { RunEvent } from "../generated/types.ts";
import { treeOf } from "../git/commits.ts";
import { readRef, swapRef, worktreeOfBranch } from "../git/refs.ts";
import { type Edits, editTree, fileAt } from "../git/trees.ts";
import { type NewCommit, ObjectWriter } from "../git/writer.ts";
import { commitOfEvent, loadRun, rememberSnapshot, type Snapshot } from "../history/snapshot.ts";
import { TeamError } from "../messages/errors.ts";
import { commitMessage } from "../protocol/commit-message.ts";
import { decide } from "../protocol/decide.ts";
import type { Decision } from "../protocol/decision.ts";
import { kindOf } from "../protocol/event-kinds.ts";
import type { Run } from "../protocol/graph.ts";
import { runFilePath, runRef } from "../protocol/paths.ts";
import { recordedFiles } from "../protocol/recorded-files.ts";
import { keysTooNew } from "../protocol/rules.ts";
import { withLock } from "../system/lock.ts";
import { randomHex } from "../system/random.ts";
import { collectGarbage } from "./housekeeping.ts";
import type { Prepared, Recorded } from "./prepared.ts";

type Unstamped<Event> = Event extends RunEvent ? Omit<Event, "time" | "by" | "nonce"> : never;

/** An event to record, with what its commit holds beside the protocol's own files. */
export interface Proposal {
  event: Unstamped<RunEvent>;
  /** The project files that it changes. */
  edits?: Edits;
  /** Rendered text, by path, that depends on the decision. */
  render?: (decision: Decision) => Promise<Map<string, string>>;
  /** The new plan and header of a replan. */
  proposed?: Pick<Run, "header" | "plan">;
  /** The second parent and merged tree of a sync. `moreParents` is given the tree with the event's records. */
  merge?: { commit: string; tree: string; moreParents?(recorded: string): Promise<string[]> };
}

/** Called with the run as it is now, and again if another writer comes first. Undefined records nothing. */
export type Propose = (
  snapshot: Snapshot,
  writer: ObjectWriter,
) => Proposal | undefined | Promise<Proposal | undefined>;

/** The random bytes keep two writers from ever making the same commit. */
export function stamp<Event extends RunEvent>(writer: ObjectWriter, event: Unstamped<Event>): Event {
  return { ...event, time: new Date().toISOString(), by: writer.author, nonce: randomHex(8) } as unknown as Event;
}

/** Lets git start up while the run is read. Whoever awaits the writer hears of its failure. */
export function openEarly({ repo }: Team): Promise<ObjectWriter> {
  const opening = ObjectWriter.open(repo);
  opening.catch(() => {});
  return opening;
}

/** Reads the tip, decides, writes objects and swaps the ref. The lock only saves retries; the swap is what is safe. */
export async function recordEvent(
  team: Team,
  id: string,
  propose: Propose,
  given?: ObjectWriter | Promise<ObjectWriter>,
): Promise<Recorded> {
  const opening = given ?? ObjectWriter.open(team.repo);
  // Git starts up while the run is read.
  const [writer, { run }] = await Promise.all([opening, loadRun(team, id)]);
  const prepare = (): Promise<Prepared> => prepareEvent(team, id, propose, writer);
  const { snapshot, decision } = run.header.published
    ? await (await import("./remote/publish.ts")).publish(team, id, prepare)
    : await withLock(lockPath(team, id), () => swapLocally(team, id, prepare));
  if (!decision) return { snapshot };
  const { state } = decision;
  collectGarbage(team.repo, state.sequence - 1, state.sequence);
  return { snapshot, decision };
}

async function swapLocally({ repo }: Team, id: string, prepare: () => Promise<Prepared>): Promise<Prepared> {
  for (;;) {
    const prepared = await prepare();
    const { swap } = prepared;
    if (!swap || (await swapRef(repo, runRef(id), swap.to, swap.from))) return prepared;
  }
}

async function prepareEvent(team: Team, id: string, propose: Propose, writer: ObjectWriter): Promise<Prepared> {
  const before = await loadRun(team, id);
  const proposal = await propose(before, writer);
  if (!proposal) return { snapshot: before };
  // An older run goes without what its rules cannot record.
  const unknown = keysTooNew(before.run.header, proposal.event).map((key) => [key, undefined]);
  const event = stamp<RunEvent>(writer, { ...proposal.event, ...Object.fromEntries(unknown) });
  const decision = decide(before.run, before.state, event, proposal.proposed);
  const typed = kindOf(event).typed(event);
  // The other events are spared the large validator.
  if (typed) (await import("./well-formed.ts")).requireWellFormed(id, event);
  if (typed?.length) await (await import("./secret-words.ts")).requireNoSecretIn(team, before.tip, typed);
  await requireMovable(team, id);
  // Before the event, since after a crash nothing would come back to do it.
  if (decision.cancelled.length > 0)
    await (await import("../worktrees/work.ts")).saveCancelled(team, writer, before, decision.cancelled);
  if (event.type === "claim") agreeToServe(team, before);
  await keepLoose(writer, before);
  const edits = await editsOf(team, before, decision, proposal);
  const write = (sign?: NewCommit["sign"]): Promise<Snapshot> =>
    writeEvent(writer, before, event, decision, { ...proposal, edits, sign });
  const { header } = before.run;
  const approvals = header.approvers && "quote" in event ? await import("../verify/approvals.ts") : undefined;
  const snapshot = approvals?.needsSignature(header, event)
    ? await approvals.writeSigned(writer.objects, header, () => write("ssh"))
    : await write();
  rememberSnapshot(team.repo.objects, snapshot);
  return { snapshot, decision, swap: { event: event.type, from: before.tip, to: snapshot.tip } };
}

/** Every command reads these two files, and once `git gc` has packed them that takes a process. */
async function keepLoose(writer: ObjectWriter, { tree, state }: Snapshot): Promise<void> {
  for (const file of ["run", "plan"] as const) {
    const entry = await fileAt(writer.objects, tree, runFilePath(state.run, file));
    if (entry) await writer.unpack(entry.oid);
  }
}

async function requireMovable({ repo }: Team, id: string): Promise<void> {
  if (!(await readRef(repo, runRef(id)))) throw new TeamError("RUN_LANDED", { run: id });
  const folder = await worktreeOfBranch(repo, runRef(id));
  if (folder) throw new TeamError("RUN_CHECKED_OUT", { run: id, folder });
}

/** The proposal's edits, and those that take withdrawn work out of the tip. */
async function editsOf(team: Team, before: Snapshot, { restores }: Decision, proposal: Proposal): Promise<Edits> {
  const { objects } = team.repo;
  const edits: Edits = new Map(proposal.edits);
  const trees = new Map<number, string>();
  for (const [path, { at, mode }] of restores) {
    if (mode && !trees.has(at)) trees.set(at, await treeOf(objects, await commitOfEvent(team, before, at)));
    edits.set(path, mode ? await fileAt(objects, trees.get(at) as string, path) : undefined);
  }
  return edits;
}

/** Writes an event's commit on top of `parent`. No ref moves. */
export async function writeEvent(
  writer: ObjectWriter,
  parent: Pick<Snapshot, "tip" | "tree">,
  event: RunEvent,
  decision: Decision,
  { edits, render, merge, sign }: Omit<Proposal, "event"> & Pick<NewCommit, "sign">,
): Promise<Snapshot> {
  const all: Edits = new Map(edits);
  for (const [path, text] of [...recordedFiles(event, decision), ...((await render?.(decision)) ?? [])])
    all.set(path, await writer.file(text));
  const tree = await editTree(writer, merge?.tree ?? parent.tree, all);
  const parents = merge ? [parent.tip, merge.commit, ...((await merge.moreParents?.(tree)) ?? [])] : [parent.tip];
  const tip = await writer.commit({ tree, parents, message: commitMessage(event, decision), sign });
  return { tip, tree, run: decision.run, state: decision.state };
}
