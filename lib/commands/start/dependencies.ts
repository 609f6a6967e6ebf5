import { posix } from "node:path";
import type { Team } from "../../clone/team.ts";
import type { Plan, RunHeader } from "../../generated/types.ts";
import { placeAt } from "../../git/repository.ts";
import { isManifest } from "../../project/dependency-files.ts";
import { detectEnvironment } from "../../project/environment/detect.ts";
import { sharedPaths } from "../../protocol/scope.ts";

/**
 * A header with the project's lock files. In a drafted plan the main manifests are shared too, since no
 * planner can know which of its parallel tasks will need a dependency.
 */
export async function withDependencyFiles(
  { repo, checkout }: Team,
  header: RunHeader,
  { drafted }: Plan,
): Promise<RunHeader> {
  const { parts, lockFiles } = await detectEnvironment(placeAt(repo, checkout));
  const manifests = parts
    .filter(({ ecosystem }) => drafted && ecosystem.install)
    .flatMap(({ inputs, folder }) => inputs.filter((path) => posix.dirname(path) === folder && isManifest(path)));
  const implied = drafted ? [...manifests, ...lockFiles.map(({ path }) => path)] : [];
  const shared = [...(header.shared ?? []), ...new Set(implied.filter((path) => !sharedPaths(header).includes(path)))];
  return {
    ...header,
    shared: shared.length > 0 ? shared : undefined,
    lockFiles: lockFiles.length > 0 ? lockFiles : undefined,
  };
}
