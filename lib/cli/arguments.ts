import { parseArgs } from "node:util";
import { say } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { COMMON_OPTIONS, type Command, type Flags, type Options } from "./command.ts";

export function usageError(command: string, message: string): never {
  throw new TeamError("USAGE", { command, message });
}

export async function parseArguments(
  name: string,
  command: Command,
  argv: string[],
): Promise<{ args: string[]; flags: Flags<Options> }> {
  const specs: Options = { ...COMMON_OPTIONS, ...command.options };
  const options = Object.fromEntries(
    Object.entries(specs).map(([key, { value, optional, multiple = false, short }]) => [
      key,
      { type: value && !optional ? "string" : "boolean", multiple, ...(short && { short }) } as const,
    ]),
  );
  // Not strict, so that a value may start with a dash, as a summary in list form does.
  const { values, positionals: args, tokens } = parseArgs({ args: argv, options, strict: false, tokens: true });
  const flags: Record<string, unknown> = { ...values };
  for (const token of tokens.filter((each) => each.kind === "option")) {
    const { rawName: option, value } = token;
    const spec = Object.hasOwn(specs, token.name) ? specs[token.name] : undefined;
    if (!spec) {
      const { suggestion } = await import("../protocol/suggest.ts");
      usageError(
        name,
        say("usage.unknownOption", {
          option,
          hint: suggestion(
            option,
            Object.keys(specs).map((key) => `--${key}`),
          ),
        }),
      );
    }
    if (spec.optional) {
      // The next word is its value only if the command's own arguments can spare it.
      const next = tokens
        .filter(({ kind }) => kind === "positional")
        .findIndex(({ index }) => index === token.index + 1);
      const isSpare = next >= 0 && args.length > (command.arguments?.split(" ").length ?? 0);
      flags[token.name] = value ?? (isSpare ? args.splice(next, 1)[0] : "");
      continue;
    }
    const swallowedOption = !token.inlineValue && value?.startsWith("--") && Object.hasOwn(specs, value.slice(2));
    if (spec.value && (value === undefined || swallowedOption)) usageError(name, say("usage.valueMissing", { option }));
    if (!spec.value && value !== undefined) usageError(name, say("usage.valueGiven", { option }));
    if (!spec.number) continue;
    const number = Number(value);
    if (!(number > 0) || !(spec.number === "count" ? Number.isSafeInteger(number) : Number.isFinite(number))) {
      usageError(name, say(`usage.${spec.number}`, { option, value: value ?? "" }));
    }
    flags[token.name] = number;
  }
  if (!flags.help) checkCount(name, command.arguments ?? "", args);
  return { args, flags: flags as Flags<Options> };
}

function checkCount(name: string, usage: string, args: string[]): void {
  const expected = usage.match(/\[[^\]]*\]|\S+/g) ?? [];
  const missing = expected.filter((word) => !word.startsWith("["))[args.length];
  if (missing) usageError(name, say("usage.argumentMissing", { argument: missing }));
  const extra = usage.includes("...") ? undefined : args[expected.length];
  if (extra !== undefined) usageError(name, say("usage.argumentExtra", { argument: extra }));
}
