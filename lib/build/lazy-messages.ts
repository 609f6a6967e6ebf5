import type { Plugin } from "rolldown";
import { areas } from "../messages/en/index.ts";

/** Turns each area of the English messages into JSON that is parsed on first use. Most commands use two of them. */
export function lazyMessages(): Plugin {
  const texts = areas.map(({ errors, phrases }) => JSON.stringify({ errors, phrases }));
  const code = `export const areas = ${JSON.stringify(texts)}.map((text) => {
    let area;
    return {
      get errors() { return (area ??= JSON.parse(text)).errors; },
      get phrases() { return (area ??= JSON.parse(text)).phrases; },
    };
  });`;
  return { name: "lazy-messages", load: { filter: { id: /messages[\\/]en[\\/]index\.ts$/ }, handler: () => code } };
}
