import type { Environment } from "../../system/program.ts";
import { OTHER_ACP_AGENTS } from "./acp/other-agents.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { qwen } from "./qwen.ts";
import { workbuddy } from "./workbuddy.ts";

/** The hosts that need no settings, in the order in which PATH is searched. */
export const HOST_KINDS = { claude, codex, gemini, opencode, qwen, ...OTHER_ACP_AGENTS };
export type BuiltInHost = keyof typeof HOST_KINDS;
export const BUILT_IN_HOSTS = Object.keys(HOST_KINDS) as BuiltInHost[];

/** The hosts that `team setup` can prepare. */
export const SETUP_HOSTS = { claude, codex, gemini, opencode, workbuddy };
export type SetupHost = keyof typeof SETUP_HOSTS;

/** `team` is often started from inside a host, and its agents must not take themselves for part of that session. */
export function withoutNesting(env: Environment): Environment {
  const names = Object.values(HOST_KINDS).flatMap(({ nestingVariables }) => nestingVariables);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}
