import { type Prepared, skillCommand } from "./profile.ts";

/** A desktop program: it can be the Manager, but `team` cannot start it as an agent. */
export const workbuddy: Prepared = {
  profile: {
    skills: ".workbuddy/skills",
    command: (command) => skillCommand(".workbuddy/skills", `/${command.name}`, command),
    settings: (program) => [
      { file: ".workbuddy/mcp.json", in: "mcpServers", value: { command: program, args: ["mcp"] } },
    ],
  },
};
