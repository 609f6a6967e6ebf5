import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { agent } from "./support/agent-files.js";
import { project, repository, work } from "./support/sandbox.js";

const file = (...front) => ["---", ...front, "---", "Do the job.", ""].join("\n");
const READ = { tools: ["Read", "Grep"], class: "reviewer" };

/** By file name: the text, and what must be read from it. */
const READABLE = {
  colon: [
    file("name: query-auditor", "description: Call before a release. Looks for: full scans.", "tools: Read, Grep"),
    { name: "query-auditor", description: "Call before a release. Looks for: full scans.", ...READ },
  ],
  escaped: [
    file('description: For big bundles. Examples:\\n<example>\\nuser: "Shrink it"\\n</example>', "tools: Edit, Bash"),
    { name: "escaped", tools: ["Edit", "Bash"], class: "implementer" },
  ],
  dialogue: [
    file(
      "description: For dead links. Examples:",
      "",
      "<example>",
      "Context: A page moved",
      'user: "Any broken links?"',
      "role: implementer",
      "</example>",
      "model: inherit",
      'tools: ["Read", "Grep"]',
    ),
    { ...READ, model: undefined },
  ],
  "unclosed-example": [file("description: Like so", "<example>", "user: hello", "tools: Read, Grep"), READ],
  globs: [
    file(
      "description: Styles, as in rule #4",
      "tools: Read",
      "scope:",
      "  - **/*.{css,scss}",
      "  - !vendor/** # theirs",
    ),
    { description: "Styles, as in rule #4", tools: ["Read"], scope: ["**/*.{css,scss}", "!vendor/**"] },
  ],
  "inline-globs": [
    file("scope: [**/*.go, !gen/**, '/cmd/']", "handoff_to: []"),
    { scope: ["**/*.go", "!gen/**", "cmd"], handoff_to: [] },
  ],
  bare: [
    "# Night Watch\n\nKeeps an eye on the alerts.\n",
    { name: "bare", description: "Keeps an eye on the alerts.", tools: null, class: "implementer" },
  ],
  odd: [file("name: QA/Load Tester 3.1", "tools: []"), { name: "QA/Load Tester 3.1", tools: [], class: "reviewer" }],
  chinese: [
    file("name: 性能评审员", "aliases: [性评]", "tools：Read，Grep"),
    { name: "性能评审员", aliases: ["性评"], ...READ },
  ],
  folded: [
    file("description: >-", "  Two", "  lines.", "tools:", "- Read", "- Grep"),
    { description: "Two lines.", ...READ },
  ],
  quoted: [
    file("name: 'It''s me'", 'description: "Say \\"hi\\": now"'),
    { name: "It's me", description: 'Say "hi": now' },
  ],
  "half-quoted": [
    file('description: "Fast" reviews', "tools: 'Read, Grep'"),
    { description: '"Fast" reviews', ...READ },
  ],
  wrapped: [file("tools: [", "  Read,", "  Grep,", "]", "hooks:", "  Stop:", "    - tools: none"), READ],
  cased: [file("Role: Reviewer  ", "Tools: Read Grep # no more"), { ...READ, classFrom: "role" }],
  "blank-first": [`\n\n${file("tools: Read, Grep")}`, READ],
  indented: [file("  name: shifted", "  tools: Read, Grep"), { name: "shifted", ...READ }],
  shell: [
    file("tools: Read, Bash(git diff:*, git log:*)"),
    { tools: ["Read", "Bash(git diff:*, git log:*)"], class: "verifier" },
  ],
  "empty-tools": [file("tools:"), { tools: [], class: "reviewer" }],
  star: [file('tools: "*"'), { tools: null, class: "implementer" }],
  denied: [file("disallowedTools: Write, Edit"), { class: "verifier" }],
  "denied-listed": [file("tools: Read, Grep, Write", "disallowedTools: Write"), READ],
  switches: [file("tools:", "  write: false", "  edit: false", "  bash: false"), { class: "reviewer" }],
  json: [file('{ "name": "flow", "tools": "Read, Grep" }'), { name: "flow", ...READ }],
};

/** By file name: the text, the problem and its line. */
const UNREADABLE = {
  script: ['---js\n{ name: "made-" + process.exit(9) }\n---\nText.\n', "FRONT_MATTER_NOT_YAML", 1],
  toml: ['+++\ntools = ["Read"]\n+++\nText.\n', "FRONT_MATTER_NOT_YAML", 1],
  unclosed: ["---\nname: draft\ntools: Read\nNot finished.\n", "FRONT_MATTER_UNCLOSED", 1],
  late: [`<!-- a note -->\n${file("tools: Read")}`, "FRONT_MATTER_NOT_FIRST", 1],
  twice: [file("tools: Read", "color: red", "tools: Write"), "KEY_REPEATED", 4],
  swallowed: [file("description: Reads", "  tools: Read"), "KEY_INDENTED", 3],
  "open-list": [file("name: open-list", "tools: [Read, Grep"), "SYNTAX", 4],
  "bad-class": [file("name: bad-class", "role: admin"), "NOT_A_CHOICE", 3],
  outside: [file("scope: ../other/**"), "OUTSIDE_PROJECT", 2],
};

const SAVED_AS = {
  plain: (text) => text,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "with a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "with trailing blanks": (text) => text.replaceAll("\n", "  \n"),
};

for (const [how, save] of Object.entries(SAVED_AS)) {
  test(`agent files read as their writers meant them, ${how}`, (t) => {
    const all = Object.entries({ ...READABLE, ...UNREADABLE });
    const repo = repository(
      t,
      Object.fromEntries(all.map(([name, [text]]) => [`.claude/agents/${name}.md`, save(text)])),
    );
    const { roles, problems } = repo.team("roles");
    for (const [name, [, expected]] of Object.entries(READABLE)) {
      const role = roles.find((each) => each.file === `.claude/agents/${name}.md`);
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, role?.[key]])), expected, name);
    }
    assert.deepEqual(
      Object.fromEntries(problems.map(({ file, code, line }) => [file, [code, line]])),
      Object.fromEntries(Object.entries(UNREADABLE).map(([name, [, ...why]]) => [`.claude/agents/${name}.md`, why])),
    );
    assert.equal(roles.length, Object.keys(READABLE).length);
    assert.deepEqual(repo.team("roles").problems, problems);
  });
}

test("roles come from every folder, without notes and generated copies", (t) => {
  const repo = project(t, {
    files: {
      ".claude/agents/deep/er/a.md": file(),
      "agents/roles/b.md": file(),
      "agents/specialists/c.MD": file(),
      "agents/other/d.md": file(),
      ".claude/agents/README.md": "About these.\n",
      ".claude/agents/team/reviewer.md": file("# Generated by team setup", "name: reviewer"),
    },
  });
  const names = repo.team("roles").roles.map(({ name }) => name);
  assert.deepEqual(names, ["implementer", "planner", "reviewer", "verifier", "a", "b", "c"]);
});

test("a linked agent file counts once, and one that leads outside is never read", (t) => {
  const repo = repository(t, { "agents/roles/b.md": file() });
  repo.write({ "../private.md": "A secret.\n" });
  mkdirSync(repo.path(".claude/agents"), { recursive: true });
  const links = { shared: "../../agents/roles", loop: ".", "out.md": "../../../private.md", "gone.md": "nowhere" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, repo.path(".claude/agents", name));
  const { roles, problems } = repo.team("roles");
  assert.deepEqual(
    roles.map(({ file }) => file),
    ["agents/roles/b.md"],
  );
  assert.deepEqual(
    problems.map(({ code }) => code),
    ["ROLE_FILE_CLOSED", "ROLE_LINKED_OUTSIDE"],
  );
});

test("ids differ in any script, and survive an edit and a move", (t) => {
  const repo = repository(t, { ...agent("评审甲"), ...agent("评审乙") });
  const ids = () => Object.fromEntries(repo.team("roles").roles.map(({ name, id }) => [name, id]));
  const before = ids();
  assert.match(before.评审甲, /^ROLE-[0-9a-f]{12}$/);
  assert.notEqual(before.评审甲, before.评审乙);
  repo.write({ ".claude/agents/评审甲.md": null, "agents/roles/moved.md": file("name: 评审甲", "tools: Read") });
  assert.deepEqual(ids(), before);
});

test("an unreadable file blocks only the plans that use it", (t) => {
  const repo = project(t, { files: { ".claude/agents/wip.md": "---\nname: builder\ntools: Read\n" } });
  for (const role of ["builder", "wip", "@build"]) {
    const { codes, detail } = repo.refused("INVALID_PLAN", "start", repo.plan([work("a", { role })]));
    assert.deepEqual(codes, ["ROLE_UNREADABLE"]);
    assert.match(detail, /wip\.md:1: The front matter has no closing line/);
  }
  assert.ok(repo.start([work("a")]));
});

test("a role that cannot edit is given no code to write, unless the project says so", (t) => {
  const repo = project(t, { files: agent("reader", "tools: Read, Bash", "scope: a/**") });
  const tasks = [work("a", { role: "reader" })];
  assert.deepEqual(repo.refused("INVALID_PLAN", "start", repo.plan(tasks)).codes, ["CLASS_WRITES"]);
  repo.configure({ roles: { reader: { class: "implementer", scope: ["b/**"] } } });
  const { class: roleClass, scope, tools } = repo.team("roles", "show", "reader");
  assert.deepEqual([roleClass, scope, tools], ["implementer", ["b/**"], ["Read", "Bash"]]);
  repo.start(tasks);
  const { codes } = repo.claim("TASK-a").write({ "b/x": "x" }).refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(codes, ["OUT_OF_SCOPE"]);
});
