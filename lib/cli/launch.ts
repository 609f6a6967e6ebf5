// The command line's entry. It loads the bundle's chunks from bytecode, which spares a third of a bare Node start.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";
import { bytecodeFolder, rehearsedFolder, wrapChunk } from "./bytecode.ts";

const loaded = new Map<string, { exports: unknown }>();
const folders = [rehearsedFolder(import.meta.dirname, process.argv[2]), bytecodeFolder(import.meta.dirname)];

function load(name: string): unknown {
  if (!name.startsWith("./")) return process.getBuiltinModule(name) ?? require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const filename = import.meta.dirname + name.slice(1);
  const source = wrapChunk(readFileSync(filename, "utf8"));
  // Under another Node than the build's there is no bytecode, and the source is compiled as usual.
  const bytecode = folders.map((folder) => folder + name.slice(1)).find(existsSync);
  const cachedData = bytecode ? readFileSync(bytecode) : undefined;
  new Script(source, { filename, cachedData }).runInThisContext()(
    chunk.exports,
    load,
    chunk,
    filename,
    import.meta.dirname,
  );
  return chunk.exports;
}

load("./main.cjs");
