import { storedJson } from "../protocol/paths.ts";

/**
 * Files for team's folder that keep the project's own tools out of it. Each tool takes the settings nearest to a
 * file, so none of the project's files needs an edit.
 */
export const TOOL_SETTINGS: Record<string, string> = {
  // Prettier has no ignore file for one folder. It does pass over Markdown that lacks a pragma.
  ".prettierrc": storedJson({ parser: "markdown", requirePragma: true }),
  "biome.json": storedJson({ root: false, files: { includes: ["!**"] } }),
  ".npmignore": "*\n",
  // For ripgrep and fd when they are told to look in hidden folders.
  ".ignore": "/landed/\n/runs/\n",
};
