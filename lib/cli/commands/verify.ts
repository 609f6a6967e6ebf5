import { statSync } from "node:fs";
import type { Team } from "../../clone/team.ts";
import type { RefUpdate, Verified } from "../../commands/verify/verify.ts";
import { resolveCommit } from "../../git/commits.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand, type Output } from "../command.ts";
import { keepHeapSmall } from "../heap.ts";
import { isTerminal } from "../terminal.ts";
import { verifiedText } from "../views/verify.ts";

const output = (verified: Verified): Output => ({ json: verified, text: () => verifiedText(verified) });

async function readUpdates(): Promise<RefUpdate[]> {
  const input = await (await import("node:stream/consumers")).text(process.stdin);
  return Array.from(input.matchAll(/^([0-9a-f]+) ([0-9a-f]+) (.+)$/gm), ([, before = "", after = "", ref = ""]) => ({
    before,
    after,
    ref,
  }));
}

/** A word that names both a file and a revision means the revision. `./NAME` is always the file. */
async function namesEvidence(target: string, team: () => Promise<Team>): Promise<boolean> {
  if (target.endsWith(".evidence")) return true;
  if (!statSync(target, { throwIfNoEntry: false })?.isFile()) return false;
  // Evidence can be checked with neither a repository nor git.
  const commit = await team()
    .then(({ repo }) => resolveCommit(repo, target))
    .catch(() => undefined);
  return commit === undefined;
}

export const command = defineCommand({
  group: "Look",
  summary: "Check from history, or from an evidence file, that the rules were kept",
  arguments: "[REV|FILE]",
  options: {
    run: {
      value: "ID",
      help: "Only this run. Default: the worktree's, else every run branch and every run landed in HEAD",
    },
    base: { value: "REV", help: "Check what merging would bring into this branch, as for a pull request" },
    "pre-receive": { help: "Check the ref updates on standard input, as a server's hook" },
  },
  examples: ["team verify", "team verify --base origin/main", "team verify RUN-5d1c0b7e9a42.evidence"],
  async run({ args: [target], flags, team, usageError }) {
    keepHeapSmall();
    if (flags["pre-receive"]) {
      if (target || flags.base || flags.run || isTerminal(0)) usageError(say("usage.preReceive"));
      const { verifyPush } = await import("../../commands/verify/verify.ts");
      const verified = await verifyPush(await team(), await readUpdates());
      return verified.runs.length > 0 ? output(verified) : { json: verified, text: () => "" };
    }
    if (target && (await namesEvidence(target, team))) {
      if (flags.base || flags.run) usageError(say("usage.evidenceAlone"));
      return output(await (await import("../../commands/verify/evidence.ts")).verifyEvidence(target));
    }
    const { verify } = await import("../../commands/verify/verify.ts");
    return output(await verify(await team(), { ...flags, revision: target }));
  },
});
