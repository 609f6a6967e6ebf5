// A web server with no lock file. Its tests all listen on the same port, as many do.
import { withRegistry } from "../support/registry.js";
import { sh } from "../support/user.js";

export const test = "npm test";

export const files = {
  ".gitignore": "node_modules\n",
  ".npmrc": "package-lock=false\n",
  "package.json": `{
  "name": "notice-board",
  "version": "1.0.0",
  "scripts": {
    "lint": "node --check lib/server.js",
    "test": "node --test --test-concurrency=1 test/*.test.js"
  },
  "dependencies": {
    "title-words": "^1.0.0"
  }
}
`,
  "lib/server.js": `const { createServer } = require("node:http");

module.exports = () =>
  createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    response.end(require(\`./routes\${pathname}.js\`)(searchParams.get("text")));
  });
`,
  "lib/routes/title.js": 'module.exports = require("title-words");\n',
  "test/get.js": `const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const createServer = require("../lib/server.js");

module.exports = async (t, path) => {
  const server = createServer().listen(4310, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  // A larger suite would hold the port for longer.
  await sleep(500);
  return (await fetch(\`http://127.0.0.1:4310\${path}\`)).text();
};
`,
  "test/title.test.js": routeTest("title", "hello there", "Hello There"),
};

/** The project's way to test a route. */
export function routeTest(route, text, expected) {
  return `const assert = require("node:assert/strict");
const { test } = require("node:test");
const get = require("./get.js");

test("/${route}", async (t) => {
  assert.equal(await get(t, "/${route}?text=${text}"), "${expected}");
});
`;
}

export async function prepare(t, repo) {
  await withRegistry(t, repo);
  await sh(repo, "npm install");
}
