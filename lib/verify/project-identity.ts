import { schema } from "../generated/project.js";
import type { ProjectConfig, RunHeader } from "../generated/types.ts";
import type { ObjectReader } from "../git/objects.ts";
import { fingerprintOf } from "../git/signatures.ts";
import { fileAt } from "../git/trees.ts";
import { hasCode, type Problem, problem, TeamError } from "../messages/errors.ts";
import { parseSource } from "../project/reading/parse.ts";
import { decodeSource } from "../project/reading/source.ts";
import { tidy } from "../project/validation.ts";
import { PROJECT_FILE } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";

type Committed = Partial<Pick<ProjectConfig, "id" | "rootCommit" | "approvers">>;

/** Read as leniently as the checkout's copy, since people edit it. */
export async function projectIn(objects: ObjectReader, tree: string): Promise<Committed> {
  const entry = await fileAt(objects, tree, PROJECT_FILE);
  try {
    const value = entry && (await parseSource(decodeSource(PROJECT_FILE, await objects.read(entry.oid))));
    return (tidy(value, schema.outline) as Committed | undefined) ?? {};
  } catch (error) {
    if (hasCode(error, "INVALID_FILE")) return {};
    throw error;
  }
}

function otherProject({ project }: RunHeader, { id }: Committed): Problem[] {
  return id === project ? [] : [problem("OTHER_PROJECT", { project })];
}

export async function projectProblems(objects: ObjectReader, tree: string, header: RunHeader): Promise<Problem[]> {
  return otherProject(header, await projectIn(objects, tree));
}

/** What stands against a header, given the tree that its run starts from. It may trust fewer keys, never other ones. */
export async function headerProblems(objects: ObjectReader, tree: string, header: RunHeader): Promise<Problem[]> {
  const project = await projectIn(objects, tree);
  const listed = (project.approvers ?? []).map((line) => fingerprintOf(String(line)));
  const { approvers = [] } = header;
  const keepsApprovers =
    listed.length === 0 || (approvers.length > 0 && approvers.every((line) => listed.includes(fingerprintOf(line))));
  return [
    ...otherProject(header, project),
    ...(keepsApprovers ? [] : [problem("APPROVERS_CHANGED")]),
    ...approvers
      .filter((line) => !fingerprintOf(line))
      .map((line) => problem("NOT_A_KEY", { text: oneLine(line, 40) })),
  ];
}

/** `start` reads the checkout's project file and verification the committed one, so the two must agree. */
export async function requireVerifiableHeader(objects: ObjectReader, tree: string, header: RunHeader): Promise<void> {
  const problems = await headerProblems(objects, tree, header);
  if (problems.length > 0) throw new TeamError("PROJECT_UNVERIFIABLE", {}, { problems });
}
