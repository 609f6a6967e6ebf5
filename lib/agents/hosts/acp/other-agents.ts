import type { HostKind } from "../host.ts";
import { plainAcpHost } from "./acp-host.ts";

function startedWith(program: string, ...args: string[]): HostKind {
  return { program, open: plainAcpHost(args), nestingVariables: [] };
}

/** ACP agents that no test runs. Each command line is from its maker's manual or the protocol's registry. */
export const OTHER_ACP_AGENTS = {
  copilot: startedWith("copilot", "--acp", "--stdio"),
  cursor: startedWith("cursor-agent", "acp"),
  codebuddy: startedWith("codebuddy", "--acp"),
  kimi: startedWith("kimi", "acp"),
  auggie: startedWith("auggie", "--acp"),
  droid: startedWith("droid", "exec", "--output-format", "acp"),
  qoder: startedWith("qodercli", "--acp"),
  vibe: startedWith("vibe-acp"),
  goose: startedWith("goose", "acp"),
};
