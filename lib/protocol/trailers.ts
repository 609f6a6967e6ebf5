export type Trailers = [key: string, value: string][];

/** The `Team-*` trailers of a commit message, with their keys as they are spelt there. */
export function readTrailers(message: string): Trailers {
  const text = message.trimEnd();
  const start = text.lastIndexOf("\n\n");
  const block = start < 0 ? "" : text.slice(start).replace(/\n[ \t]+/g, " ");
  return Array.from(block.matchAll(/^(team-[\w-]*)[ \t]*:(.*)$/gim), ([, key = "", value = ""]) => [key, value.trim()]);
}

export function trailerValues(message: string, key: `Team-${string}`): string[] {
  return readTrailers(message).flatMap(([each, value]) => (each === key ? value : []));
}

export function trailerLines(trailers: Trailers): string[] {
  return trailers.map(([key, value]) => `${key}: ${value}`);
}
