// Takes a small project from a plan to a landed change, in a temporary folder.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const here = import.meta.dirname;
const bin = join(here, "..", "..", "bin", "team.cjs");
const root = join(realpathSync(mkdtempSync(join(tmpdir(), "team-demo-"))), "greeter");
const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT_|TEAM_(?!LANG)|NODE_TEST)/.test(name));
const env = {
  ...Object.fromEntries(inherited),
  DEMO_AGENTS: join(here, "agents"),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_PAGER: "cat",
};

function run(program, args, { expected = 0, quiet = false } = {}) {
  if (!quiet) console.log(`\n$ ${program} ${args.map((arg) => (/[ %]/.test(arg) ? `"${arg}"` : arg)).join(" ")}`);
  const [file, ...first] = program === "team" ? [process.execPath, bin] : [program];
  const { status } = spawnSync(file, [...first, ...args], { cwd: root, env, stdio: ["ignore", 1, 1] });
  if (status === expected) return;
  console.error(`The demo stopped: ${program} exited with ${status}, not ${expected}.`);
  process.exit(1);
}

console.log("The agents in this demo are scripts, not models. Their edits, tests and review findings are real.");
cpSync(join(here, "project"), root, { recursive: true });
cpSync(join(here, "plan.yaml"), join(root, "plan.yaml"));
for (const args of [
  ["init", "-q", "-b", "main"],
  ["config", "user.name", "Demo"],
  ["config", "user.email", "demo@example.com"],
  ["add", "."],
  ["commit", "-q", "-m", "feat: greet users"],
]) {
  run("git", args, { quiet: true });
}

run("team", ["init"]);
run("team", ["run", "plan.yaml", "--jobs", "2"], { expected: 3 });
console.log("\nThe run waits for a person. The demo answers in your place.");
run("team", ["approve", "TASK-ship", "--quote", "Ship it", "--ref", "the demo script"]);
run("team", ["land"]);
run("git", ["log", "--graph", "--topo-order", "--format=%h %s"]);

console.log(`
Look around:
  cd ${root}
  git log --format='%h %(trailers:key=Team-Event,key=Team-Task,separator=%x20)'   the audit trail
  git log -p -- lib/limiter.js      the defect and its fix
  ls .team-orchestrator/runs/*/*    handoff sheets and results
  node --test                       the landed code's tests`);
