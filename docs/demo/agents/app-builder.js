import { appendFileSync, writeFileSync } from "node:fs";

writeFileSync(
  "lib/app.js",
  `export function createApp({ allows = () => true } = {}) {
  return ({ user }) => (allows(user) ? { status: 200, body: \`Hello, \${user}\` } : { status: 429, body: "Slow down" });
}
`,
);
appendFileSync(
  "test/app.test.js",
  `
test("answers 429 over the limit", () => {
  assert.equal(createApp({ allows: () => false })({ user: "a" }).status, 429);
});
`,
);
writeFileSync(process.env.TEAM_RESULT, JSON.stringify({ summary: "answer 429 over the limit" }));
