import { join, relative, resolve } from "node:path";
import type { RunHeader } from "../../generated/types.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { projectHooksPath } from "../../git-hooks/folders.ts";
import type { Project } from "../../project/config.ts";
import type { CheckedPlan } from "../../project/plans/check-plan.ts";
import { freezeWorkflow } from "../../project/workflows/freeze.ts";
import { ARTIFACTS_FOLDER } from "../../protocol/artifact-index.ts";
import { CONFIGURATION } from "../../protocol/configuration.ts";
import { cleanPath, leavesProject } from "../../protocol/globs.ts";
import { FORMAT_VERSION, SHARD_ABOVE, STATE_FOLDER } from "../../protocol/paths.ts";
import { RULES_VERSION } from "../../protocol/rules.ts";
import { readIfPresent } from "../../system/files.ts";

const SLUG_LENGTH = 40;

/** `docs/artifacts/<date>-<slug>`. The end of the run's id keeps two runs of one goal apart. */
export function artifactsFolder(goal: string, run: string): string {
  const words = [
    ...goal
      .normalize("NFC")
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-"),
  ]
    .slice(0, SLUG_LENGTH)
    .join("");
  return `${ARTIFACTS_FOLDER}/${`${new Date().toISOString().slice(0, 10)}-${words}-${run.slice(-6)}`.replace(/-+/g, "-")}`;
}

/** Freezes all that the rules will need of the project, so that no later edit can change them. */
export function freezeHeader(
  { root, settings = root, config }: Project,
  { plan, roles }: Omit<CheckedPlan, "problems">,
  own: Pick<RunHeader, "id" | "base" | "artifacts">,
  writer: ObjectWriter,
): RunHeader {
  const hooks = relative(root, resolve(root, projectHooksPath(writer.settings("core.hookspath")) ?? "/"));
  return {
    format: FORMAT_VERSION,
    rules: RULES_VERSION,
    project: config.id,
    createdAt: new Date().toISOString(),
    ...own,
    sharded: plan.tasks.length > SHARD_ABOVE || undefined,
    signOff: config.landing?.signOff || undefined,
    lease: config.limits?.lease,
    ...freezeWorkflow({ root, settings, config }, roles),
    governance: readIfPresent(join(settings, STATE_FOLDER, "governance.md"))
      ?.replaceAll("\r\n", "\n")
      .trim(),
    shared: config.shared?.map((file) =>
      typeof file === "string" ? cleanPath(file) : { ...file, path: cleanPath(file.path) },
    ),
    configuration: CONFIGURATION,
    guarded: hooks && !leavesProject(hooks) ? [hooks] : undefined,
    approvers: config.approvers,
  };
}
