// Checks GitHub Actions workflows with actionlint, which CI installs from conda-forge.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const PROGRAM = process.env.ACTIONLINT ?? "actionlint";

/** Test options: without actionlint the test is skipped, unless ACTIONLINT says where it must be. */
export const needsActionlint = {
  skip: !process.env.ACTIONLINT && spawnSync(PROGRAM, ["-version"]).error && "actionlint is not installed",
};

/** What actionlint finds in a workflow's text; nothing if it is sound. */
export function actionlint(workflow) {
  const { stdout, stderr, status, error } = spawnSync(PROGRAM, ["-format", "{{json .}}", "-"], {
    input: workflow,
    encoding: "utf8",
  });
  assert.ifError(error);
  assert.ok(status <= 1, stderr);
  return JSON.parse(stdout).map(({ line, message }) => `${line}: ${message}`);
}
