/** Bytecode fits one build of Node only. */
export function bytecodeFolder(chunks: string): string {
  return `${chunks}/${process.version}-${process.platform}-${process.arch}`;
}

export function wrapChunk(source: string): string {
  return `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
}
