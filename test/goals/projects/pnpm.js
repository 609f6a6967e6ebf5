// A workspace in which one package uses the other through a link. Only the one that uses it has tests.
import { join } from "node:path";
import { withRegistry } from "../support/registry.js";
import { lend } from "../support/toolchains.js";
import { sh } from "../support/user.js";

export const test = "pnpm test";

const manifest = (fields) => `${JSON.stringify({ version: "1.0.0", private: true, ...fields }, null, 2)}\n`;

export const files = {
  ".gitignore": "node_modules\n",
  "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
  "package.json": manifest({ name: "blog", scripts: { test: "pnpm --recursive test" } }),
  "packages/text/package.json": manifest({ name: "@blog/text", dependencies: { "title-words": "^1.0.0" } }),
  "packages/text/index.js": 'exports.title = require("title-words");\n',
  "packages/site/package.json": manifest({
    name: "@blog/site",
    scripts: { test: "node --test" },
    dependencies: { "@blog/text": "workspace:*" },
  }),
  "packages/site/index.js": `const text = require("@blog/text");

exports.heading = (words) => \`<h1>\${text.title(words)}</h1>\`;
`,
  "packages/site/heading.test.js": `const assert = require("node:assert/strict");
const { test } = require("node:test");
const { heading } = require("./index.js");

test("a heading is in title case", () => assert.match(heading("first post"), />First Post</));
`,
};

export async function prepare(t, repo) {
  lend(repo, join(import.meta.dirname, "..", "node_modules", ".bin", "pnpm"));
  await withRegistry(t, repo);
  await sh(repo, "pnpm install && git add pnpm-lock.yaml && git commit -qm 'Lock the dependencies'");
}
