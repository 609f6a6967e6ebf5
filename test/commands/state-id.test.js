// Verification compares values when the ids differ, so a drift between the two would show only as slowness.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { test } from "node:test";
import { indexState, serializeState } from "team-orchestrator/protocol";
import { tsImport } from "tsx/esm/api";
import { atGate } from "../support/sandbox.js";

const { stateId } = await tsImport("../../lib/verify/state-id.ts", import.meta.url);

test("a state's id is that of its stored bytes, with no rows, a few or many", (t) => {
  const repo = atGate(t);
  const stored = JSON.parse(repo.git("show", `${repo.branch}:.team-orchestrator/runs/${repo.id}/state.json`));
  const many = (row, key) => Array.from({ length: 300 }, (_, index) => ({ ...row, [key]: `${row[key]}-é${index}` }));
  for (const rows of [
    { tasks: [], files: [] },
    {},
    { tasks: many(stored.tasks[0], "id"), files: many(stored.files[0], "path") },
  ]) {
    const state = indexState({ ...stored, ...rows });
    const text = serializeState(state);
    assert.equal(stateId(state, "sha1"), hash("sha1", `blob ${Buffer.byteLength(text)}\0${text}`));
  }
});
