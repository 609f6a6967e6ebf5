import { spawnSync } from "node:child_process";

const GUARD = "team guard";
const EDITING = new Set(["edit", "write", "multiedit", "patch", "apply_patch"]);

/** Denies an edit that is outside the scope of its team attempt. */
export const TeamGuard = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (!EDITING.has(tool)) return;
    const input = JSON.stringify({ hook_event_name: "BeforeTool", cwd: directory, tool_input: args });
    const { stdout } = spawnSync("/bin/sh", ["-c", GUARD], { cwd: directory, input, encoding: "utf8" });
    if (stdout) throw new Error(JSON.parse(stdout).reason);
  },
});
