import { mkdirSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import type { RolldownOutput } from "rolldown";
import { bytecodeFolder, wrapChunk } from "../cli/bytecode.ts";

/** Larger chunks belong to rare commands, and their bytecode would double the size of the package. */
const LARGEST_CHUNK = 40_000;

/** Compiles every function ahead, for lib/cli/launch.ts. */
export function writeBytecode(chunks: string, { output }: RolldownOutput): void {
  const folder = bytecodeFolder(chunks);
  mkdirSync(folder, { recursive: true });
  for (const chunk of output.filter((each) => each.type === "chunk")) {
    if (chunk.code.length > LARGEST_CHUNK && !chunk.name.startsWith("hot-") && chunk.name !== "base") continue;
    setFlagsFromString("--no-lazy");
    const script = new Script(wrapChunk(chunk.code), { filename: chunk.fileName });
    // V8 accepts bytecode only under the flags that it was saved with.
    setFlagsFromString("--lazy");
    writeFileSync(`${folder}/${chunk.fileName}`, script.createCachedData());
  }
}
