// The everyday commands, side by side with those of a built release.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codebase, layers, tenFiles } from "./fixtures.js";
import { atMost } from "./rows.js";
import { medians, program, ROUNDS } from "./timing.js";

/** Makes `team` in a sandbox the one of a built release. */
export function useRelease(repo, folder) {
  const command = resolve(folder, "bin", "team.cjs");
  if (!existsSync(command)) throw new Error(`${folder} is not a built release: it has no bin/team.cjs`);
  repo.write({ "../bin/team": null }).sh(`ln -s '${command}' ../bin/team`);
}

function casesIn(repo) {
  const team = (...args) => program(repo, "team", args);
  const afterRelease = (work) => ({ prepare: () => repo.team("release", "TASK-t24") && repo.team("clean") && work });
  return {
    next: team("next"),
    status: team("status"),
    log: team("log"),
    "claim --no-worktree": afterRelease(team("claim", "TASK-t24", "--no-worktree")),
    claim: afterRelease(team("claim", "TASK-t24")),
    finish: {
      async prepare(round) {
        const agent = repo.claim(`TASK-t${round}`);
        // Real work takes more than a second, and git tells time stamps apart by the second.
        await sleep(1100);
        return program(agent.write(tenFiles(round)), "team", ["finish"]);
      },
    },
  };
}

export async function againstRelease(folder) {
  const repos = [codebase(3000, { init: false }), codebase(3000, { init: false })];
  useRelease(repos[1], folder);
  for (const repo of repos) repo.team("init") && repo.start(layers(100, 0));
  const [now, before] = repos.map(casesIn);
  const rows = [];
  for (const name of Object.keys(now)) {
    const rounds = Math.min(ROUNDS, ["claim", "finish"].includes(name) ? 5 : 11);
    const time = await medians(repos[0], { now: now[name], before: before[name] }, rounds);
    rows.push(atMost(`\`${name}\`, 100 tasks`, time.now, time.now / time.before, "of the release's", 1));
  }
  return rows;
}
