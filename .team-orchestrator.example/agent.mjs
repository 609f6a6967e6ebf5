// An agent reads its sheet, changes files in its worktree, and writes a result. These three need no model.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const { TEAM_HANDOFF, TEAM_RESULT, TEAM_ARTIFACTS } = process.env;
const notesFile = `${TEAM_ARTIFACTS}/notes.md`;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function subjects() {
  const log = ["log", "-20", "--format=%s", "--invert-grep", "--grep=^Team-Run:"];
  return execFileSync("git", log, { encoding: "utf8" }).split("\n").filter(Boolean);
}

const agents = {
  history: () => ({ summary: "Read the history", findings: subjects() }),

  notes() {
    const findings = [...readFileSync(TEAM_HANDOFF, "utf8").matchAll(/^- (FINDING-\S+): (.*)$/gm)];
    const front = `---\nartifact: notes\ndate: ${new Date().toISOString().slice(0, 10)}\n---`;
    const changes = findings.map(([, , text]) => `- ${text}`).join("\n");
    write(notesFile, `${front}\n\n## Changes\n\n${changes}\n\n## Verdict\n\npublish\n`);
    return {
      summary: "Write the release notes",
      resolutions: findings.map(([, id]) => ({ id, resolution: "Listed" })),
    };
  },

  check() {
    const notes = readFileSync(notesFile, "utf8");
    const issues = subjects()
      .filter((subject) => !notes.includes(subject))
      .map((subject) => ({ message: `The notes leave out: ${subject}` }));
    return { summary: "Compared the notes with the history", verdict: issues.length > 0 ? "rework" : "pass", issues };
  },
};

write(TEAM_RESULT, JSON.stringify(agents[process.argv[2]]()));
