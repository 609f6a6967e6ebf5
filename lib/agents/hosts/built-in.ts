import type { Environment } from "../../system/program.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { workbuddy } from "./workbuddy.ts";

/** The hosts that need no settings, by the name of their program, in the order in which PATH is searched. */
export const HOST_KINDS = { claude, codex, gemini, opencode };
export type BuiltInHost = keyof typeof HOST_KINDS;
export const BUILT_IN_HOSTS = Object.keys(HOST_KINDS) as BuiltInHost[];

/** The hosts that `team setup` can prepare. */
export const SETUP_HOSTS = { ...HOST_KINDS, workbuddy };
export type SetupHost = keyof typeof SETUP_HOSTS;

/** `team` is often started from inside a host, and its agents must not take themselves for part of that session. */
export function withoutNesting(env: Environment): Environment {
  const names = Object.values(HOST_KINDS).flatMap(({ nestingVariables }) => nestingVariables);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}
