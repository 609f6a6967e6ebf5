export function randomHex(bytes: number): string {
  return process.getBuiltinModule("node:crypto").randomBytes(bytes).toString("hex");
}

export function randomId(kind: "PROJ" | "RUN" | "HANDOFF"): string {
  return `${kind}-${randomHex(6)}`;
}
