// Agent files for tests.

/** An agent file in Claude Code's folder, as `{ path: text }`. `front` holds further front-matter lines. */
export const agent = (name, ...front) => ({
  [`.claude/agents/${name}.md`]: ["---", `name: ${name}`, ...front, "---", `Act as ${name}.`, ""].join("\n"),
});

/** A read-only reviewer of these globs. */
export const scoped = (name, scope, ...front) =>
  agent(name, "role: reviewer", "tools: Read, Grep", "scope:", ...scope.map((glob) => `  - ${glob}`), ...front);
