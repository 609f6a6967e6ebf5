// A model follows the Manager skill to the letter, so what the skill names must exist and work.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connect } from "../support/mcp.js";
import { PACKAGE, project } from "../support/sandbox.js";

const SKILL = ".claude/skills/team-manager";

function installed(t) {
  const repo = project(t, { files: { "README.md": "# Demo\n", "package.json": '{ "scripts": { "test": "true" } }' } });
  repo.team("setup", "claude");
  const paths = readdirSync(repo.path(SKILL), { recursive: true }).filter((path) => path.endsWith(".md"));
  const pages = new Map(paths.map((path) => [path, repo.read(join(SKILL, path))]));
  // The Chinese manual is for people, and has a test of its own.
  const instructions = [...pages].filter(([path]) => !path.startsWith("zh/")).map(([, page]) => page);
  return { repo, pages, text: instructions.join("\n") };
}

test("the skill's links, tools and subjects exist", async (t) => {
  const { repo, pages, text } = installed(t);
  const linked = [...pages].flatMap(([path, page]) =>
    Array.from(page.matchAll(/\]\((.+?)\)/g), ([, link]) => join(dirname(path), link)),
  );
  assert.deepEqual(new Set([...linked, "SKILL.md"]), new Set(pages.keys()));
  const { tools } = await (await connect(t, repo)).client.listTools();
  const named = Array.from(text.matchAll(/`(\w+)` tool/g), ([, name]) => name);
  assert.ok(named.includes("run"), "it says how to outlast a host's time-out");
  assert.deepEqual(
    named.filter((name) => !tools.some((tool) => tool.name === name)),
    [],
  );
  const subjects = Array.from(
    pages.get("references/decisions.md").matchAll(/^\|[^|\n]+\| `(?!about)(\w+)` +\|/gm),
    ([, about]) => about,
  );
  assert.deepEqual(
    new Set(subjects),
    new Set(tools.find(({ name }) => name === "ask").inputSchema.properties.about.enum),
  );
});

test("the skill brings the Chinese guide and FAQ, which ship in the package", (t) => {
  const { pages } = installed(t);
  for (const name of ["guide.md", "faq.md"]) {
    assert.ok(pages.get(`zh/${name}`).endsWith(readFileSync(join(PACKAGE, "docs/zh", name), "utf8")));
    assert.ok(pages.get("SKILL.md").includes(`(zh/${name})`));
  }
  assert.ok(JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8")).files.includes("docs/zh"));
});

test("each command of the review skill works", (t) => {
  const { repo } = installed(t);
  repo.git("add", "-A");
  repo.git("commit", "-qm", "set up");
  const issues = [{ message: "Too short" }];
  const answer = JSON.stringify({ summary: "Read", verdict: "rework", issues });
  repo.configure({ host: "script", hosts: { script: { command: `echo '${answer}' > "$TEAM_RESULT"` } } });
  repo.write({ "README.md": "# Changed\n" });
  const values = { REV: "HEAD", ROLE: "reviewer", ISSUE: "ISSUE-r1-reviewer-1.1" };
  const rows = repo.read(".claude/skills/review/SKILL.md").matchAll(/\| `(team [^`]+)`/g);
  const exits = Array.from(rows, ([, line]) => {
    const filled = line.replace(/\b[A-Z]+\b/g, (word) => values[word] ?? word);
    return [line, repo.exec("sh", ["-c", filled]).status];
  });
  assert.deepEqual(exits.slice(0, 3), [
    ["team review", 3],
    ['team review --note "WORDS"', 3],
    ["team review --base REV", 3],
  ]);
  assert.deepEqual(exits.at(-1), ["team route", 0]);
  assert.deepEqual(
    exits.filter(([, status]) => status !== 0 && status !== 3),
    [],
  );
});

test("the skill's example plan lands by the skill's commands, and it names no other", (t) => {
  const { repo, text } = installed(t);
  const unused = new Set(Array.from(text.matchAll(/`(team [a-z][^`]*)`/g), ([, line]) => line));
  const values = {
    PLAN: "../plan.yaml",
    FILE: "../notes.md",
    PATH: "README.md",
    ROLE: "reviewer",
    HOST: "claude",
  };
  const follow = (line, more = {}, exit = 0) => {
    assert.ok(text.includes(`\`${line}\``), `the skill does not say: ${line}`);
    unused.delete(line);
    Object.assign(values, more);
    const filled = line.replace(/\b[A-Z]+\b/g, (word) => values[word] ?? word);
    const { status, stdout, stderr } = repo.exec("sh", ["-c", `${filled} --json`]);
    assert.equal(status, exit, `${filled}\n${stdout}${stderr}`);
    return JSON.parse(stdout);
  };
  const deliver = (TASK, files, result) => {
    const claim = follow("team claim TASK", { TASK });
    repo.at(claim.worktree).write(files);
    repo.at("/").write({ [claim.result]: JSON.stringify({ summary: "Done", ...result }) });
    return follow("team finish TASK --token TOKEN", { TOKEN: claim.token });
  };
  const plan = /```yaml\n(.*?)```/s.exec(text)[1];
  repo.write({ "../plan.yaml": `maxRework: 0\n${plan}`, "../notes.md": "Notes\n" });

  follow("team do", {}, 1);
  assert.deepEqual(follow("team roles alias ROLE ALIAS", { ALIAS: "rev" }).aliases, ["rev"]);
  repo.git("commit", "-qam", "alias");
  assert.ok(follow("team route").paths.includes(`${SKILL}/SKILL.md`));
  assert.equal(follow("team review", {}, 1).unfinished[0].role, "reviewer");
  follow("team auth check --action start", {}, 1);
  follow('team auth grant --quote "WORDS" --ref "WHERE"');
  follow("team auth check --helpers", {}, 1);
  for (const line of ["team auth list", "team auth revoke", "team roles", "team import FILE", "team validate PLAN"])
    follow(line);
  const { run: RUN } = follow("team start PLAN --manager");
  for (const line of ["team replan PLAN --dry-run", "team replan PLAN", "team next", 'team pause "QUESTION"'])
    follow(line);
  follow('team resume --answer "WORDS"');
  follow("team run --run RUN", { RUN }, 3);

  deliver("TASK-design", { "docs/limiter.md": "Design\n" });
  follow("team resume --fact NAME=VALUE", { NAME: "storesCounts", VALUE: "false" });
  follow("team claim TASK", { TASK: "TASK-api" });
  follow('team allow TASK PATH --quote "WORDS" --ref "WHERE"');
  follow('team release TASK --reason "WHY"');
  deliver("TASK-api", { "lib/limit.js": "one\n" });
  deliver("TASK-review", {}, { verdict: "rework", issues: [{ message: "No reset" }] });
  follow("team resume --rounds 1");
  deliver("TASK-api", { "lib/limit.js": "two\n" });
  deliver("TASK-review", {}, { verdict: "pass" });
  follow('team reject TASK --quote "WORDS" --ref "WHERE" --pins DIGEST', {
    DIGEST: follow("team diff TASK", { TASK: "TASK-ship" }).pins,
  });
  follow("team resume --to TASK", { TASK: "TASK-api" });
  deliver("TASK-api", { "lib/limit.js": "three\n" });
  deliver("TASK-review", {}, { verdict: "pass" });
  follow('team approve TASK --quote "WORDS" --ref "WHERE" --pins DIGEST', {
    DIGEST: follow("team diff TASK", { TASK: "TASK-ship" }).pins,
  });
  assert.deepEqual(follow('team tell "WORDS"').told.followUps, ["TASK-follow-up-1"]);
  follow('team tell "WORDS" --task TASK', { TASK: "TASK-follow-up-1" });
  deliver("TASK-follow-up-1", { "lib/limit.js": "four\n" });
  repo.at(follow("team try").worktree).write({ "lib/limit.js": "five\n" });
  follow('team finish --summary "WORDS"');
  deliver("TASK-review", {}, { verdict: "pass" });
  repo.approve("TASK-ship");
  for (const line of ["team runs", "team log", "team diff --stat"]) follow(line);
  assert.match(repo.sh("team log --task TASK-review --follow"), /TASK-review/);
  unused.delete("team log --task TASK --follow");
  for (const line of ["team status", "team report", "team diff", "team sync", "team land"]) follow(line);
  assert.equal(repo.read("lib/limit.js"), "five\n");

  follow("team start PLAN --manager");
  repo.configure({ hosts: { claude: { type: "claude", command: "true" } } });
  for (const line of ["team bind ROLE --host HOST", "team bind", "team cancel"]) follow(line);
  follow("team run", {}, 1);
  follow("team init --remove");
  assert.deepEqual([...unused], []);
});
