import { posix } from "node:path";
import { STATE_FOLDER } from "../protocol/paths.ts";
import { HOOK_NAMES } from "./folders.ts";
import type { TextEdits } from "./own-commit.ts";
import { shipped } from "./shims.ts";

/** Committed, so that a teammate's clone can tell without Node that a commit concerns no run. */
export const HUSKY_SCRIPT = `${STATE_FOLDER}/hooks.sh`;

/** The comment also takes the carriage return of a checkout with CRLF. */
const LINE = `[ ! -f ${HUSKY_SCRIPT} ] || . ${HUSKY_SCRIPT} # team hooks\n`;
const ANY_LINE = /^[^#\n]*\. \.team-orchestrator\/hooks\.sh\b.*\r?\n?/m;

/** Husky 8's own first line starts the script again, so team's line goes below it. */
const PREAMBLE = /^(#!.*(\n|$))?(\s*\. .*_\/husky\.sh.*(\n|$))?/;

/** For a new script. Husky 8 lets git start the scripts itself, so they must be programs. */
const BLANK = "#!/usr/bin/env sh\n";

export function hasHuskyLine(text = ""): boolean {
  return ANY_LINE.test(text);
}

export function withoutHuskyLine(text = ""): string {
  return text.replace(ANY_LINE, "");
}

/** At the top, where no `exit` or `exec` of the project's can pass it by. */
function withHuskyLine(text = BLANK): string {
  return hasHuskyLine(text) ? text : text.replace(PREAMBLE, (start) => start.replace(/[^\n]$/, "$&\n") + LINE);
}

export function huskyEdits(scripts: string, action: "install" | "uninstall"): TextEdits {
  const remove = (text?: string): string | undefined =>
    text === withHuskyLine() ? undefined : text && withoutHuskyLine(text);
  return new Map([
    [HUSKY_SCRIPT, () => (action === "install" ? shipped("team.sh") : undefined)],
    ...HOOK_NAMES.map((name) => [posix.join(scripts, name), action === "install" ? withHuskyLine : remove] as const),
  ]);
}
