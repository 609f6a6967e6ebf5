import type { HookStatus } from "../../git-hooks/install.ts";
import { say } from "../../messages/catalogue.ts";
import { table } from "../../messages/text-layout.ts";

export function describeHooks({ installed, method, huskyAbsent, folder }: HookStatus): string {
  if (huskyAbsent) return say("hooks.huskyAbsent");
  return installed || method === "off" ? say(`hooks.method.${method}`, { folder }) : say("hooks.missing");
}

export function hookTable({ hooks }: HookStatus): string {
  return table(
    hooks.map(({ name, installed, project }) => [
      name,
      say(installed ? "hooks.on" : "hooks.off"),
      project ? say("hooks.project", { path: project }) : "",
    ]),
  );
}
