import { noteOutcome } from "../clone/last-failure.ts";
import { openTeam, type Team } from "../clone/team.ts";
import { commands, version } from "../generated/commands.ts";
import { languageOf, say, useLanguage } from "../messages/catalogue.ts";
import { asTeamError, TeamError } from "../messages/errors.ts";
import { indent, lines } from "../messages/text-layout.ts";
import { parseArguments, usageError } from "./arguments.ts";
import { EXIT, type Output } from "./command.ts";
import { isTerminal, print, STDERR, STDOUT, write } from "./terminal.ts";

const plain = (key: string, text: string): Output => ({ json: { [key]: text }, text: () => text });

let opened: Team | undefined;
const afterAnswer: (() => void)[] = [];

function warn({ code, message: summary, detail, action }: TeamError): void {
  print(STDERR, lines(say("cli.warning", { code, summary }), indent(detail), say("cli.hint", { action })));
}

function interruption(): AbortSignal {
  const controller = new AbortController();
  process.getBuiltinModule("node:events").setMaxListeners(0, controller.signal);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => controller.abort());
  return controller.signal;
}

async function run(argv: string[]): Promise<Output | undefined> {
  // Options may come before the command, too.
  const position = argv.findIndex((word, index) => !word.startsWith("-") && argv[index - 1] !== "--run");
  const name = argv[position];
  const rest = argv.filter((_word, index) => index !== position);
  if (!name && rest.some((word) => word === "--version" || word === "-v")) return plain("version", version);
  if (name === "help" && rest[0] && !rest[0].startsWith("-")) return run([...rest, "--help"]);
  if (!name || name === "help") return plain("help", await (await import("./help.ts")).overview());
  const load = commands.get(name);
  if (!load) {
    const { suggestion } = await import("../protocol/suggest.ts");
    throw new TeamError("UNKNOWN_COMMAND", { command: name, hint: suggestion(name, [...commands.keys()]) });
  }
  const { command } = await load();
  const { args, flags } = await parseArguments(name, command, rest);
  if (flags.help) return plain("help", (await import("./help.ts")).commandHelp(name, command));
  const team = async (options?: { interruptible?: boolean }): Promise<Team> => {
    // A command that can be interrupted lives long, and does many things before it answers.
    opened = await openTeam(
      options?.interruptible
        ? { warn, signal: interruption() }
        : { warn, afterAnswer: (note) => afterAnswer.push(note) },
    );
    return opened;
  };
  try {
    const output = await command.run({ args, flags, team, usageError: (message) => usageError(name, message) });
    if (opened) noteOutcome(opened, name);
    return output;
  } catch (error) {
    if (opened) noteOutcome(opened, name, asTeamError(error));
    throw error;
  }
}

/** For a person. A program's JSON keeps every `--run`, since it may use the command much later. */
async function withShortHints(text: string): Promise<string> {
  return opened && text.includes(" --run RUN-") ? (await import("./hints.ts")).withoutNeedlessRun(opened, text) : text;
}

async function show(output: Output, asJson: boolean): Promise<void> {
  if (asJson) write(STDOUT, `${JSON.stringify(output.json)}\n`);
  else if (output.verbatim && !isTerminal(STDOUT)) write(STDOUT, output.text());
  else print(STDOUT, output.verbatim ? output.text() : await withShortHints(output.text()), output.paint);
}

async function main(argv: string[]): Promise<number> {
  const asJson = argv.includes("--json");
  try {
    await useLanguage(languageOf(process.env));
    const output = await run(argv);
    if (output) await show(output, asJson);
    for (const note of afterAnswer) note();
    return output?.exit ?? Number(process.exitCode ?? EXIT.done);
  } catch (cause) {
    const error = asTeamError(cause);
    const { code, message: summary, detail } = error;
    const action = asJson ? "" : await withShortHints(error.action);
    if (asJson) write(STDOUT, `${JSON.stringify({ error })}\n`);
    else print(STDERR, lines(say("cli.error", { code, summary }), indent(detail), say("cli.hint", { action })));
    if (code === "INTERRUPTED") return EXIT.interrupted;
    return code === "USAGE" || code === "UNKNOWN_COMMAND" ? EXIT.usage : EXIT.failed;
  }
}

main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
