// team graph, team report, team status --watch and the notify command.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import { keepRunning, largePlan } from "../support/dashboard.js";
import { gate, project, review, started, until, work } from "../support/sandbox.js";

const ESCAPE = "\u001b";
const HOSTILE = `"]:::x <img src=x> ${ESCAPE}[2J \u202e \`code\` | [a](b)\n# h\n%%{init}%%`;

function reworked(t) {
  const repo = started(t, [
    work("design"),
    work("api", { needs: ["TASK-design"] }),
    work("web", { needs: ["TASK-design"] }),
    review("check", ["api", "web"], { reworkTo: "TASK-api" }),
    gate("ship", ["check"]),
  ]);
  for (const name of ["design", "api", "web"]) repo.deliver(`TASK-${name}`, { [`${name}/a.js`]: `${name}\n` });
  repo.deliver("TASK-check", {}, "--verdict", "rework", "--summary", "Not yet", "--issue", "No limit");
  return repo;
}

test("graph draws needs, states, waits and rework", (t) => {
  const repo = reworked(t);
  assert.equal(
    repo.sh("team graph"),
    `${repo.id}  active  Test the thing
  ✓    TASK-design  done     implementer  Build design
  ├─┐
  │ ○  TASK-api     ready    implementer  Build api
  ✓ │  TASK-web     done     implementer  Build web
  └─┤
    ·  TASK-check   pending  reviewer     ↩ rework to TASK-api ×1  needs TASK-api
    ·  TASK-ship    pending  a person     needs TASK-check`,
  );
  assert.deepEqual(repo.sh("team graph --format mermaid").match(/t\d -.*/g), [
    "t0 --> t1",
    "t0 --> t2",
    "t1 --> t3",
    "t2 --> t3",
    "t3 --> t4",
    't3 -.->|"rework ×1"| t1',
  ]);
  const svg = readFileSync(repo.team("graph", "-o", "../out/Graph.SVG").file, "utf8");
  assert.equal(svg.match(/marker-end/g).length, 5);
  assert.equal(svg.match(/stroke-dasharray/g).length, 1);
  assert.match(repo.exits(2, "graph", "--format", "png").error.summary, /text, mermaid, svg/);
});

test("no two tasks overlap in a drawing, whatever the graph's shape", (t) => {
  const numbered = (count, needs) =>
    Array.from({ length: count }, (_, index) =>
      work(`n${index}`, { needs: needs(index).map((need) => `TASK-n${need}`) }),
    );
  const before = (index) => Array.from({ length: index }, (_, earlier) => earlier);
  const repo = project(t);
  const plans = {
    single: [work("only")],
    "edges that skip stages": numbered(8, before),
    dense: numbered(50, before),
    chain: numbered(1000, (index) => before(index).slice(-1)),
    wide: largePlan(1000),
  };
  for (const [name, tasks] of Object.entries(plans)) {
    const svg = repo.sh(`team graph --format svg --run ${repo.start(tasks)}`);
    const boxes = Array.from(
      svg.matchAll(/<\/title><rect x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)"/g),
      (found) => found.slice(1).map(Number),
    );
    assert.equal(boxes.length, tasks.length, name);
    assert.doesNotMatch(svg, /NaN|undefined/, name);
    const overlap = ([x, y, width, height], [left, top]) => Math.abs(x - left) < width && Math.abs(y - top) < height;
    assert.ok(!boxes.some((one, index) => boxes.slice(0, index).some((other) => overlap(one, other))), name);
    assert.equal(repo.sh(`team graph --run ${repo.id}`).match(/^[ │]+[○·][ │]+TASK-/gm).length, tasks.length, name);
  }
});

test("what an agent wrote stays text in every format", (t) => {
  const repo = started(t, [work("api", { goal: HOSTILE }), work("web", { goal: HOSTILE, needs: ["TASK-api"] })], {
    plan: { goal: HOSTILE, instruction: HOSTILE },
  });
  const pings = "Closes #12, GH-3, @someone, https://example.test, www.example.test";
  repo.deliver(
    "TASK-api",
    { "api/a.js": `</code><script>1</script>${ESCAPE}[2J\n` },
    "--summary",
    `${HOSTILE} ${pings}\n\nTeam-Event: approve`,
  );
  const [terminal, mermaid, svg, markdown, html] = [
    "graph",
    "graph --format mermaid",
    "graph --format svg",
    "report --format markdown",
    "report -o -",
  ].map((command) => repo.sh(`team ${command}`));

  for (const output of [terminal, mermaid, svg, markdown, html, repo.sh("team status")])
    assert.ok(!output.includes(ESCAPE) && !output.includes("\u202e"));
  assert.match(mermaid.split("\n")[1], /^ {2}t0\["([^"<>`%|]|<br>)+"\]:::done$/);
  for (const markup of [svg, html]) assert.doesNotMatch(markup, /<(img|script)/);
  const rendered = new MarkdownIt({ html: true, linkify: true }).render(markdown.replace(/```mermaid.*?```/s, ""));
  assert.doesNotMatch(rendered, /<(img|a|h1)\b|<code>code|#12|GH-3|@someone|:\/\/|www\./);
  assert.ok(rendered.includes("`code` | [a](b)"), "a cell keeps its bar");
  assert.equal(repo.git("log", "-1", "--format=%(trailers:key=Team-Event,valueonly)", repo.branch), "handoff");
});

test("a report tells the verdicts, the approval and the files, and leaves the checkout clean", (t) => {
  const repo = reworked(t);
  assert.match(repo.sh("team report --format markdown"), /### Unresolved\n\n.*\n.*\n\| TASK-api \| No limit \|/);
  repo.deliver("TASK-api", { "api/a.js": "limited\n" }, "--summary", "Add the limit");
  repo.deliver("TASK-check", {}, "--verdict", "pass", "--summary", "Good");
  repo.approve("TASK-ship");
  const markdown = readFileSync(repo.team("report", "-o", "../report.md").file, "utf8");
  for (const row of [
    "| TASK-api | implementer | ✓ done | Add the limit |",
    "| TASK-check | 1 | rework | Not yet • No limit |",
    "| TASK-check | 2 | pass | Good |",
    "| TASK-ship | approved | Test User | Ship it | test |",
    "| api/a.js | TASK-api | ",
  ])
    assert.ok(markdown.includes(row), `${row}\n${markdown}`);
  assert.doesNotMatch(markdown, /Unresolved/);
  repo.sh(/`(team verify .*)`/.exec(markdown)[1]);

  const html = readFileSync(repo.team("report").file, "utf8");
  for (const part of ["<svg", ">Ship it</td>", "<code>+limited</code>"]) assert.ok(html.includes(part), part);
  assert.doesNotMatch(html, /<script|\b(src|href)="(?!data:)/);
  assert.equal(repo.git("status", "--porcelain"), "");
});

test("the Markdown of a large run fits a pull request, and says what it left out", (t) => {
  const repo = started(
    t,
    largePlan(1000).map((task) => ({ ...task, goal: "#*".repeat(200) })),
  );
  const markdown = repo.sh("team report --format markdown");
  assert.ok(markdown.length < 65_536);
  assert.equal(markdown.match(/^\| TASK-/gm).length + Number(/and (\d+) more/.exec(markdown)[1]), 1000);
});

test("status --watch prints each change once, and ends with the run", async (t) => {
  const repo = started(t, [work("api"), gate("ship", ["api"])]);
  const [watcher, stopped] = [keepRunning(t, repo, "status", "--watch"), keepRunning(t, repo, "status", "-w")];
  const printed = (pattern) => until(() => pattern.test(watcher.output.stdout), pattern);
  await printed(/TASK-api +ready/);
  await until(() => stopped.output.stdout);
  assert.equal((await stopped.stop()).status, 130);
  const attempt = repo.claim("TASK-api");
  await printed(/TASK-api +claimed/);
  attempt.write({ "api/a.js": "one\n" }).team("finish");
  await printed(/team approve TASK-ship/);
  repo.approve("TASK-ship");
  const { status, stdout } = await watcher.ended;
  assert.equal(status, 0);
  assert.deepEqual(stdout.match(/(?<=TASK-api +)[a-z]+/g), ["ready", "claimed", "done"]);
  assert.match(stdout, /complete.*\nNext: team land/);
  repo.team("cancel");
  assert.equal(repo.exec("team", ["status", "--watch"]).status, 1);
  repo.exits(2, "status", "--watch");
});

test("the notify command fires when a run needs a person or ends, with the text as a variable", (t) => {
  const notify = 'echo "$TEAM_RUN $TEAM_STATE $TEAM_MESSAGE" >> "$HOME/notes"; exit 1';
  const repo = started(t, [work("api"), gate("ship", ["api"])], { config: { notify } });
  const notes = () => repo.read("../home/notes").replaceAll(`${repo.id} `, "").trimEnd().split("\n");
  repo.team("pause");
  repo.team("resume");
  assert.ok(!existsSync(repo.path("../home/notes")), "a person's own pause is no news to them");
  repo.deliver("TASK-api", {}, "--verdict", "blocked", "--summary", "Stuck", "--question", "$(touch ran)?");
  repo.team("resume", "--answer", "No");
  repo.deliver("TASK-api", { "api/a.js": "one\n" });
  repo.team("status");
  repo.approve("TASK-ship");
  repo.team("cancel");
  const [paused, ...rest] = notes();
  assert.match(paused, /^paused TASK-api .* \$\(touch ran\)\?$/);
  assert.deepEqual(rest, ["waiting Test the thing", "complete Test the thing", "cancelled Test the thing"]);
  assert.ok(!repo.has("ran"));
});
