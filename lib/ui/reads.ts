// What the page may look at.
import * as z from "zod/mini";
import { readActivity } from "../clone/activity-feed.ts";
import type { Team } from "../clone/team.ts";
import { authorOfLine } from "../commands/decide/comments.ts";
import { attemptDetail, attemptLog } from "../commands/show/attempt-detail.ts";
import { changes } from "../commands/show/changes.ts";
import {
  type ChangedFile,
  type Comparison,
  fileBytes,
  filePatches,
  withPatches,
} from "../commands/show/file-changes.ts";
import { gateSummary } from "../commands/show/gate-summary.ts";
import { changesSinceLastAttempt } from "../commands/show/own-change.ts";
import { readHead } from "../git/refs.ts";
import { loadRun } from "../history/snapshot.ts";
import { taskOf } from "../protocol/graph.ts";
import { branchName } from "../protocol/paths.ts";
import { pickerRoles } from "./role-picker.ts";
import { digest, ofRun, ofTask, route, words } from "./route.ts";
import { readUnsent } from "./unsent.ts";

/** Past these, a file is folded, and its lines are sent when it is opened. */
const MOST_LINES = { ofFile: 5000, inAll: 100_000 };
const MOST_FILE_BYTES = 1024 * 1024;

const count = z.coerce.number().check(z.int(), z.gte(0));
const ofAttempt = { ...ofTask, attempt: count };
const tree = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));

export type ShownFile = ChangedFile & { patch?: string };
export type ShownChange = Pick<Comparison, "from" | "to"> & { files: ShownFile[] };

async function withOpenFiles<Given extends Comparison>(
  team: Team,
  given: Given,
): Promise<Omit<Given, "files"> & ShownChange> {
  let lines = 0;
  const open = given.files.filter(({ kind, added, removed, before, after }) => {
    const bytes = Math.max(before?.size ?? 0, after?.size ?? 0);
    if (kind !== "source" || added + removed > MOST_LINES.ofFile || bytes > MOST_FILE_BYTES) return false;
    lines += added + removed;
    return lines <= MOST_LINES.inAll;
  });
  const found = await withPatches(team, { ...given, files: open });
  const patches = new Map(found.map(({ path, patch }) => [path, patch]));
  return { ...given, files: given.files.map((file) => ({ ...file, patch: patches.get(file.path) })) };
}

export const READS = {
  roles: route({}, ({ team }) => pickerRoles(team)),
  unsent: route({}, ({ team }) => ({ values: readUnsent(team) })),
  branch: route({}, async ({ team }) => {
    const { ref } = await readHead(team.repo);
    return { branch: ref && branchName(ref) };
  }),
  attempt: route(ofAttempt, ({ team }, options) => attemptDetail(team, options)),
  log: route(ofAttempt, ({ team }, options) => attemptLog(team, options)),
  activity: route({ ...ofAttempt, offset: count }, async ({ team }, { run, task, attempt, offset }) => {
    // The names become a path, so they are the run's own.
    const snapshot = await loadRun(team, run);
    return readActivity(team.repo, snapshot.state.run, { task: taskOf(snapshot.run, task).id, attempt }, offset);
  }),
  summary: route(ofTask, ({ team }, options) => gateSummary(team, options)),
  /** The digest comes from the same reading as the files, so an answer covers exactly what is shown. */
  changes: route(
    { ...ofRun, task: z.optional(words), attempt: z.optional(count), seen: z.optional(digest) },
    async ({ team }, options) => {
      const { since, ...whole } = await changes(team, options);
      const [shown, recent] = await Promise.all([withOpenFiles(team, whole), since && withOpenFiles(team, since)]);
      return { ...shown, since: recent };
    },
  ),
  since: route(ofAttempt, async ({ team }, options) =>
    withOpenFiles(team, await changesSinceLastAttempt(team, options)),
  ),
  patch: route(
    { from: tree, to: tree, path: words, oldPath: z.optional(words), context: z.optional(count) },
    async ({ team }, options) => {
      const files = await filePatches(team, { ...options, paths: [options.oldPath ?? [], options.path].flat() });
      return { patch: files.find(({ path }) => path === options.path)?.patch ?? "" };
    },
  ),
  bytes: route({ tree, path: words }, async ({ team }, options) => ({
    base64: (await fileBytes(team, options)).toString("base64"),
  })),
  author: route({ ...ofRun, path: words, line: z.optional(count), side: z.enum(["old", "new"]) }, ({ team }, options) =>
    authorOfLine(team, options),
  ),
};
