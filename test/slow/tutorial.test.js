import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PACKAGE, project, sandbox } from "../support/sandbox.js";

const read = (page) => readFileSync(join(PACKAGE, page), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

for (const page of ["docs/tutorial.md", "docs/zh/guide.md"]) {
  test(`the commands of ${page} work as written`, (t) => {
    const box = sandbox(t);
    box.sh(`set -e\n${blocks(page, "sh").join("")}`);
    const repo = box.at("hello");
    assert.equal(repo.team("status").landed, true);
    assert.equal(repo.team("verify").runs[0].mode, "history");
  });
}

test("the plan in the manual is valid", (t) => {
  const repo = project(t).write({ "plan.yaml": blocks("docs/plans.md", "yaml")[0] });
  assert.equal(repo.team("start", "plan.yaml").tasks.length, 5);
});

test("every link in the docs leads to a file", () => {
  const pages = readdirSync(join(PACKAGE, "docs"), { recursive: true }).filter((name) => name.endsWith(".md"));
  for (const page of ["README.md", ...pages.map((name) => `docs/${name}`)]) {
    const prose = read(page).replace(/```.*?```|`[^`\n]*`/gs, "");
    for (const [, target] of prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g))
      assert.ok(existsSync(join(PACKAGE, dirname(page), target)), `${page}: ${target}`);
  }
});
