import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, scoped } from "../support/agent-files.js";
import { gate, project, repository, review, work } from "../support/sandbox.js";

const rolesOf = (repo) => repo.team("status").tasks.map(({ role }) => role);

test("a role goes by its name, alias, mention, id, file or a unique prefix", (t) => {
  const repo = project(t, { files: { "agents/roles/db.md": "---\nname: Data Keeper\naliases: [dk, 数管]\n---\n" } });
  const { id } = repo.team("roles", "show", "Data Keeper");
  const names = ["data keeper", "dk", "@数管", "@{Data Keeper}", id, "agents/roles/db.md", "db", "@Dat"];
  const tasks = names.map((role, index) => work(`t${index}`, { role, needs: index ? [`TASK-t${index - 1}`] : [] }));
  repo.start(tasks);
  assert.deepEqual(
    rolesOf(repo),
    names.map(() => "Data Keeper"),
  );
});

test("a mention needs no quotes in a YAML plan", (t) => {
  const repo = project(t).write({ "../plan.yaml": "goal: g\ntasks:\n  - id: a\n    role: @impl\n    goal: g\n" });
  repo.team("start", "../plan.yaml");
  assert.deepEqual(rolesOf(repo), ["implementer"]);
});

test("an ambiguous or unknown name lists candidates and picks none", (t) => {
  const repo = project(t, { files: { ...agent("sec-web"), ...agent("sec-api") } });
  const ambiguous = repo.refused("ROLE_NOT_RESOLVED", "roles", "show", "@sec");
  assert.match(ambiguous.detail, /sec-api, sec-web/);
  assert.match(repo.paste(ambiguous), /sec-web/);
  const unknown = repo.refused("INVALID_PLAN", "start", repo.plan([work("a", { role: "sec-wbe" })]));
  assert.match(unknown.detail, /Did you mean sec-web\?.*implementer, planner/);
});

test("namesakes are both listed, and each is usable by its path", (t) => {
  const repo = project(t, { files: { ...agent("twin"), "agents/roles/other.md": "---\nname: Twin\n---\nSecond.\n" } });
  const twins = repo.team("roles").roles.filter(({ name }) => /twin/i.test(name));
  assert.equal(new Set(twins.map(({ id }) => id)).size, 2);
  const { detail } = repo.refused("INVALID_PLAN", "start", repo.plan([work("a", { role: "twin" })]));
  assert.match(detail, /\.claude\/agents\/twin\.md, agents\/roles\/other\.md/);
  repo.start([work("a", { role: "agents/roles/other.md" })]);
  assert.match(repo.at("/").read(repo.team("claim", "TASK-a").sheet), /Second\./);
});

test("an added role reads back as it was given, whatever its text", (t) => {
  const repo = project(t);
  const description = 'Checks: "this" # and\ntools: Write';
  const flags = ["--description", description, "--scope", "**/*.{md,txt}", "--scope", "!a, b/**", "--alias", "文审"];
  const { file } = repo.team("roles", "add", "Docs: v2/Review", ...flags);
  assert.equal(file, ".team-orchestrator/roles/docs-v2-review.md");
  const role = repo.team("roles", "show", "@文审");
  assert.deepEqual(
    [role.name, role.description, role.class, role.tools, role.scope],
    [
      "Docs: v2/Review",
      description,
      "reviewer",
      repo.team("roles", "show", "reviewer").tools,
      ["**/*.{md,txt}", "!a, b/**"],
    ],
  );
  assert.ok(repo.team("roles", "add", "coder", "--class", "implementer").tools.includes("Edit"));
  assert.deepEqual(repo.team("roles", "lint").problems, []);
  repo.refused("ROLE_EXISTS", "roles", "add", "Reviewer");
  repo.paste(repo.refused("BAD_ROLE_NAME", "roles", "add", "../.."));
  repo.exits(2, "roles", "add", "x", "--class", "boss");
});

test("lint names each file that cannot mean what it says", (t) => {
  const files = {
    "src/a.js": "",
    ...agent("a-writer", "role: reviewer", "tools: Read, Write"),
    ...agent("b-unlimited", "role: verifier"),
    ...agent("c-lost", "handoff_to: [reviewer, reveiwer]"),
    ...scoped("d-moved", ["src/**", "gone/**"]),
    ...agent("e-idle", "role: implementer", "tools: Read"),
    ...agent("f-clash", "aliases: planner"),
    ...agent("g-unrouted", "scope: src/**"),
  };
  const repo = project(t, { files, config: { roles: { nobody: { class: "reviewer" } } } });
  const { problems } = repo.exits(1, "roles", "lint");
  assert.deepEqual(
    problems.map(({ file, line = "", code }) => `${file.split("/").pop()}:${line} ${code}`),
    [
      "a-writer.md:4 JUDGE_WRITES",
      "b-unlimited.md:3 JUDGE_HAS_ALL",
      "c-lost.md:3 HANDOFF_TO_NOBODY",
      "d-moved.md:5 SCOPE_UNUSED",
      "e-idle.md:4 CANNOT_WRITE",
      "f-clash.md:3 NAME_SHARED",
      "g-unrouted.md:3 SCOPE_NOT_ROUTED",
      "project.json: OVERRIDE_UNUSED",
    ],
  );
});

test("an added role has a scope and a handoff_to, given or not", (t) => {
  const repo = project(t);
  const plain = repo.team("roles", "add", "plain");
  assert.match(repo.read(plain.file), /^scope: \[\] # .*\nhandoff_to: \["\*"\] # /m);
  assert.deepEqual([plain.scope, plain.handoff_to], [[], null]);
  const flags = ["--class", "implementer", "--handoff-to", "@rev", "--handoff-to", "plain"];
  assert.deepEqual(repo.team("roles", "add", "coder", ...flags).handoff_to, ["reviewer", "plain"]);
  assert.deepEqual(repo.refused("ROLE_NOT_RESOLVED", "roles", "add", "x", "--handoff-to", "pl").codes, [
    "AMBIGUOUS_ROLE",
  ]);
});

test("an alias is added to a role's own file, whose other bytes stay", (t) => {
  const forms = {
    none: [
      "---\ndescription: Reads: all\n  of it\n---\nBody\n",
      "---\ndescription: Reads: all\n  of it\naliases: [NEW]\n---\nBody\n",
    ],
    listed: [
      "\ufeff---\r\nAliases:\r\n  - old\r\n# mine\r\ntools: Read\r\n---\r\n",
      "\ufeff---\r\naliases: [old, NEW]\r\n# mine\r\ntools: Read\r\n---\r\n",
    ],
    bare: ["Only a prompt.\n", "---\naliases: [NEW]\n---\n\nOnly a prompt.\n"],
    flow: ["---\n{ tools: Read }\n---\n"],
  };
  const fileOf = (name) => `.claude/agents/${name}.md`;
  const repo = repository(t, Object.fromEntries(Object.entries(forms).map(([name, [text]]) => [fileOf(name), text])));
  for (const name of ["none", "listed", "bare"]) {
    repo.team("roles", "alias", name, `@简${name}`, name.toUpperCase());
    assert.equal(repo.read(fileOf(name)), forms[name][1].replace("NEW", `简${name}`));
    assert.equal(repo.team("roles", "show", `@简${name}`).name, name);
  }
  repo.refused("ROLE_EXISTS", "roles", "alias", "none", "OLD");
  repo.refused("ALIAS_BY_HAND", "roles", "alias", "flow", "f");
  assert.equal(repo.read(fileOf("flow")), forms.flow[0]);
  repo.exits(2, "roles", "alias", "none");
});

test("an agent file cannot write to the terminal", (t) => {
  const repo = repository(t, agent("loud", "description: \u001b[2Jgone", "aliases: a\u001b]0;x"));
  for (const line of ["team roles", "team roles show loud"]) assert.ok(!repo.sh(line).includes("\u001b"));
});

test("a plan may hand work only where handoff_to allows", (t) => {
  const files = {
    ...agent("designer", "handoff_to: [cd]"),
    ...agent("coder", "aliases: cd", "handoff_to: auditor, implementer"),
    ...agent("auditor", "tools: Read", "handoff_to: []"),
  };
  const repo = project(t, { files });
  const design = work("design", { role: "designer" });
  const code = work("code", { role: "coder", needs: ["TASK-design"] });
  const audit = review("audit", ["code"], { role: "auditor" });
  const refusal = (...tasks) => repo.refused("INVALID_PLAN", "start", repo.plan(tasks));

  assert.match(refusal(design, work("x", { needs: ["TASK-design"] })).detail, /designer allows cd, not implementer/);
  assert.match(refusal(design, code, audit, work("x", { needs: ["TASK-audit"] })).detail, /allows nobody/);
  assert.deepEqual(refusal(design, code, { ...audit, reviews: ["TASK-design", "TASK-code"] }).codes, [
    "HANDOFF_NOT_ALLOWED",
  ]);
  const afterPerson = work("x", { needs: ["TASK-ok", "TASK-design"] });
  assert.ok(repo.start([design, code, audit, gate("ok", ["audit"]), afterPerson]));
});

test("a goal's mentions choose roles, and other at-signs stay text", (t) => {
  const files = { ...agent("安全员", "aliases: 安审", "tools: Read"), ...agent("Data Keeper"), ...agent("dater") };
  const repo = project(t, { files });
  const goal = "@{data keeper}: bump @types/node, mail a@example.com, keep `@old`. 请@安审检查";
  const { plan } = repo.team("plan", goal, "--quick");
  assert.deepEqual(
    plan.tasks.flatMap(({ role }) => role ?? []),
    ["Data Keeper", "安全员"],
  );
  const { detail } = repo.refused("GOAL_ROLES", "plan", "Ask @dat and @nobody", "--quick");
  assert.match(detail, /dat could mean any of: Data Keeper, dater\..*no role nobody/s);
});
