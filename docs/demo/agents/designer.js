import { mkdirSync, writeFileSync } from "node:fs";

const { TEAM_ARTIFACTS, TEAM_RESULT } = process.env;

mkdirSync(TEAM_ARTIFACTS, { recursive: true });
writeFileSync(
  `${TEAM_ARTIFACTS}/design.md`,
  `# Rate limiting

\`createLimiter({ limit, windowMs, now })\` returns \`allows(user)\`, which counts a user's requests in fixed windows.
\`createApp({ allows })\` answers 429 when that returns false. The two can be built apart.
`,
);
writeFileSync(TEAM_RESULT, JSON.stringify({ summary: "design a fixed-window limiter" }));
