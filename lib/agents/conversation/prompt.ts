// The sheet as a dispatched agent gets it: rendered for its host and for what it may do there.
import { readFileSync } from "node:fs";
import type { Team } from "../../clone/team.ts";
import type { BegunClaim, Claim } from "../../commands/attempt/claim.ts";
import { code, indented, introduced, joined, type Part, section } from "../../commands/brief/markdown.ts";
import { composeSheet, frontMatter, type Recipient } from "../../commands/brief/sheet.ts";
import { type Subject, subjectOf } from "../../commands/brief/subject.ts";
import type { Words } from "../../messages/agent-words.ts";
import type { Outline } from "../../project/validation.ts";
import { taskOf } from "../../protocol/graph.ts";
import { quoted } from "../../protocol/text.ts";
import type { Access } from "../hosts/access.ts";
import type { Host } from "../hosts/host.ts";
import { answerSchema } from "./answer.ts";

export interface Briefing {
  begun: Pick<BegunClaim, "snapshot" | "claim">;
  host: Pick<Host, "answers">;
  access: Access;
  /** It returns its documents in its answer. */
  documents: boolean;
  /** Its session holds earlier handoffs. */
  resumed: boolean;
}

export interface Instructions {
  /** The first thing that the agent is told. */
  opening: string;
  /** The form of its answer. */
  schema: Outline;
  /** What it is told when its work goes back to it. */
  refusal(reasons: string): string;
}

export async function instruct(team: Team, briefing: Briefing): Promise<Instructions> {
  const { snapshot, claim } = briefing.begun;
  const subject = await subjectOf(team, snapshot, snapshot.state, taskOf(snapshot.run, claim.task));
  const { task, words } = subject;
  const recipient = briefing.host.answers ? hostedAgent(subject, briefing) : commandAgent(subject, claim);
  const output = claim.output && readFileSync(claim.output, "utf8");
  const failure = section(words("earlier.failure"), output && quoted(output));
  const { text, form } = await composeSheet(subject, { ...recipient, session: joined(failure, recipient.session) });
  return {
    opening: text,
    schema: answerSchema(briefing.documents, form.keys, task.kind === "review"),
    refusal: (reasons) => refusalPrompt(words, reasons),
  };
}

export function refusalPrompt(words: Words, reasons: string): string {
  return joined(section(words("finish.refused"), indented(reasons), words("finish.mend")));
}

/** A shell command, which may be a script that reads the front matter or a model behind a program of its own. */
function commandAgent(subject: Subject, { result }: Claim): Recipient {
  const { words } = subject;
  return {
    opening: frontMatter(subject),
    hasShell: true,
    isShownDiff: true,
    widening: words("scope.askByBlocking"),
    finishing: words("finish.byExit", { result: code(result) }),
  };
}

function hostedAgent({ words }: Subject, { begun: { claim }, access, documents, resumed }: Briefing): Recipient {
  const { shell, write, teamTools } = access;
  return {
    opening: joined(
      words("session.intro", { run: claim.run, worktree: claim.worktree ?? "" }),
      resumed && words("session.resumed"),
    ),
    hasShell: shell !== "none",
    isShownDiff: true,
    widening: words(teamTools.includes("request_paths") ? "scope.askByTool" : "scope.askByBlocking"),
    session: section(
      words("session.title"),
      words("session.unwatched"),
      ...shellParts(words, access),
      write.length === 0 && words(shell === "none" ? "session.readOnly" : "session.scratch"),
      documents && words("session.documents"),
      introduced(
        words("session.tools"),
        teamTools.map((tool) => words(`session.${tool}`)),
      ),
    ),
    finishing: words("finish.byAnswer"),
  };
}

function shellParts(words: Words, { shell, commands, write, gitWrites, ports }: Access): Part[] {
  if (shell === "none") return [words("session.noShell")];
  // "x *" is shown for both itself and "x".
  const listed = commands.filter((command) => !commands.includes(`${command} *`)).map(code);
  return [
    shell === "listed" ? words("session.listed", { commands: listed }) : words("session.sandboxed"),
    shell === "sandboxed" && write.length > 0 && !gitWrites && words("session.gitReads"),
    !ports && words("session.noPorts"),
  ];
}
