/** Bytecode fits one build of Node only. */
export function bytecodeFolder(chunks: string): string {
  return `${chunks}/${process.version}-${process.platform}-${process.arch}`;
}

/** Holds only the functions that one command ran at the build. No argument may lead out of our own folder. */
export function rehearsedFolder(chunks: string, command = ""): string {
  return `${bytecodeFolder(chunks)}/for-${command.replace(/[^a-z]/g, "-")}`;
}

export function wrapChunk(source: string): string {
  return `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
}
