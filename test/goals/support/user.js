// A person with a project that works on their machine, one host installed, and no team settings.
import assert from "node:assert/strict";
import { exec, withHosts } from "../../hosts/support/hosts.js";
import { repository } from "../../support/sandbox.js";
import { lend } from "./toolchains.js";

export const HOSTS = ["claude", "codex"];

/** What any machine has beyond the sandbox's few tools. */
const EVERYDAY_TOOLS = ["awk", "gzip", "tar", "which"];

/** A shell line that must succeed. Unlike `folder.sh`, it lets this process's servers answer meanwhile. */
export async function sh(folder, line) {
  const { status, stdout, stderr } = await exec(folder, "sh", ["-c", line]);
  assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
  return stdout.trimEnd();
}

/** A checkout of `project`, one of ../projects, whose own tests have just passed there. */
export async function checkoutOf(t, project, host) {
  const repo = repository(t, project.files);
  const model = await withHosts(t, repo, [host]);
  lend(repo, ...EVERYDAY_TOOLS);
  await project.prepare(t, repo);
  await sh(repo, project.test);
  assert.equal(repo.git("status", "--porcelain"), "");
  return { repo, model };
}
