import { openRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Serve a live dashboard on this machine, where you start goals, review, answer and land",
  options: { port: { value: "N", number: "count", help: "The port on 127.0.0.1. Default: any free one" } },
  examples: ["team ui", "team ui --port 4800"],
  async run({ flags, team: open, usageError }) {
    const { port } = flags;
    if (port && port > 65535) usageError(say("usage.port", { value: port }));
    const team = await open({ interruptible: true });
    const route = flags.run ? `#/${(await openRun(team, flags)).state.run}` : "";
    const dashboard = await (await import("../../ui/server.ts")).serveDashboard(team, { port });
    // The server keeps the process alive after this has been printed.
    if (team.signal?.aborted) await dashboard.close();
    team.signal?.addEventListener("abort", dashboard.close);
    const url = dashboard.url + route;
    return { json: { url }, text: () => say("ui.serving", { url }) };
  },
});
