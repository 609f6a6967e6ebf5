import type { Place } from "../../git/process.ts";
import { TeamError } from "../../messages/errors.ts";
import { type Offer, type Sandbox, TEAM_TOOLS } from "../hosts/access.ts";
import type { Host } from "../hosts/host.ts";
import type { DispatchContext } from "./assignment.ts";

/** For each dispatch, the sandbox of each host. It is looked for once, so advice on it is given once. */
const known = new WeakMap<DispatchContext, Map<string, Promise<Sandbox | undefined>>>();

function sandboxesOf(context: DispatchContext): Map<string, Promise<Sandbox | undefined>> {
  const sandboxes = known.get(context) ?? new Map();
  known.set(context, sandboxes);
  return sandboxes;
}

/** What a host can give an agent on this machine. `place` is where its shell will run, if it has one. */
export async function offerOf(context: DispatchContext, host: Host, place?: Place): Promise<Offer> {
  const teamTools = host.servesTools ? [...TEAM_TOOLS] : [];
  if (!place) return { teamTools };
  const sandboxes = sandboxesOf(context);
  const find = async (): Promise<Sandbox | undefined> => {
    const found = await host.findSandbox?.(place);
    if (!(found instanceof TeamError)) return found;
    context.team.warn?.(found);
    return undefined;
  };
  if (!sandboxes.has(host.name)) sandboxes.set(host.name, find());
  return { sandbox: await sandboxes.get(host.name), teamTools };
}

/** The host itself refused to start a sandbox that seemed to work, so later attempts go without. */
export async function giveUpSandbox(context: DispatchContext, { name }: Host, detail: string): Promise<void> {
  const sandboxes = sandboxesOf(context);
  const before = sandboxes.get(name);
  sandboxes.set(name, Promise.resolve(undefined));
  if (await before) context.team.warn?.(new TeamError("SANDBOX_FAILED", { host: name }, { detail }));
}
