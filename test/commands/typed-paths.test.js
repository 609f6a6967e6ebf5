// Plans as people really type and save them.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { project, work } from "../support/sandbox.js";

const composed = (text) => text.normalize("NFC");
const decomposed = (text) => text.normalize("NFD");

test("an exclusion holds in typographic quotes, and with a wide exclamation mark", (t) => {
  const repo = project(t);
  const write = "[“src”, “!src/a/**”, ‘!src/b’, „!src/c“, ！src/d, “!src/e]";
  repo.write({ "../p.yaml": `goal: g\ntasks:\n  - {id: TASK-a, role: implementer, goal: a, write: ${write}}\n` });
  repo.team("start", "../p.yaml");
  const files = Object.fromEntries([..."abcde", "own"].map((name) => [`src/${name}/x`, "1"]));
  const { problems } = repo.claim("TASK-a").write(files).refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(
    problems.map(({ summary }) => /src\/(\w+)\/x/.exec(summary)[1]),
    [..."abcde"],
  );
});

test("accents match however they were typed: composed for a new name, and as git has an old one", (t) => {
  const old = { [decomposed("résumé/in.txt")]: "1", [composed("naïve.txt")]: "1", [decomposed("x/piñata.md")]: "1" };
  const repo = project(t, { files: old });
  repo.start([
    work("a", {
      inputs: [composed("résumé/in.txt"), decomposed("naïve.txt")],
      outputs: [decomposed("docs/café.md")],
      write: [composed("résumé/**"), decomposed("größe"), composed("x/*ñata.md")],
    }),
  ]);
  const paths = [
    composed("docs/café.md"),
    composed("größe/x"),
    decomposed("résumé/out.txt"),
    decomposed("x/piñata.md"),
  ];
  const { files } = repo.deliver("TASK-a", Object.fromEntries(paths.map((path) => [path, "2"])));
  assert.deepEqual(files.toSorted(), paths.toSorted());
});

test("validate judges every plan that start refused and sent there", (t) => {
  const repo = project(t);
  const text = "goal: café\ntasks:\n  - {id: TASK-a, role: implementer, goal: a, write: [a]}\n";
  const plans = {
    "wide.yaml": Buffer.from(`\ufeff${text}`, "utf16le"),
    "latin.yaml": Buffer.from(text, "latin1"),
    "notes.txt": text.replace("implementer", "nobody"),
    "typos.yaml": text.replace("goal", "gaol").replace("tasks", "taks"),
    "broken.yaml": "gaol: [",
  };
  for (const [name, content] of Object.entries(plans)) {
    writeFileSync(repo.path(name), content);
    const { action, problems } = repo.exits(1, "start", name).error;
    const again = repo.exec("sh", ["-c", `${action.slice(action.indexOf("team validate"))} --json`]);
    assert.deepEqual([again.status, JSON.parse(again.stdout).error.problems], [1, problems], name);
  }
  assert.deepEqual(repo.refused("INVALID_FILE", "validate", "wide.yaml", "latin.yaml").codes, ["NOT_UTF8", "NOT_UTF8"]);
  writeFileSync(repo.path("fixture.json"), Buffer.from('\ufeff{ "a": 1 }', "utf16le"));
  assert.deepEqual(repo.team("validate", "fixture.json").skipped, ["fixture.json"]);
});
