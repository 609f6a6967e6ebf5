import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as library from "team-orchestrator";
import { project } from "../support/sandbox.js";
import { BASE_FILES, Simulation, seeds } from "../support/simulation.js";

const { approve, reject, release, pause, resume } = library;
const STEPS = { approve, reject, release, pause, resume };

/** Takes one of a simulation's steps through the library. */
async function take(repo, team, claims, { step, task, result, edits, ...rest }) {
  if (step === "claim") claims.set(task, await library.claim(team, { task }));
  else if (step === "finish") {
    const { worktree, token } = claims.get(task);
    // The simulated agent starts from the tip, without what an earlier attempt carried over.
    const agent = repo.at(worktree);
    agent.git("reset", "-q", "--hard");
    agent.write(
      Object.fromEntries(
        Object.entries(edits)
          .map(([path, text]) => [path, text ?? null])
          .filter(([path, text]) => text || agent.has(path)),
      ),
    );
    const finish = () => library.finish(team, { task, token, result });
    // A rejection's words can reach a task after its claim. The first finish then only shows them.
    await finish().catch((error) => (error.code === "WORDS_UNHEARD" ? finish() : Promise.reject(error)));
  } else await STEPS[step](team, { task, ref: "test", ...rest });
}

test("the property test's histories give the same files in a real repository, and each verifies", async (t) => {
  const property = fc.asyncProperty(seeds, async ({ seed }) => {
    const simulation = new Simulation(seed, { prompt: true });
    for (let step = 0; step < 50; step++) simulation.stumble();
    simulation.drain();

    const repo = project(t, { files: BASE_FILES });
    const team = await library.openTeam({ cwd: repo.root, env: repo.env });
    await library.start(team, { plan: simulation.plan });
    const claims = new Map();
    for (const step of simulation.script) await take(repo, team, claims, step);
    await library.land(team);
    for (const [path, text] of Object.entries(simulation.tree))
      assert.equal(repo.has(path) ? repo.read(path) : undefined, text, path);
    assert.equal(repo.team("verify").runs[0].mode, "history");
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 20270102),
    numRuns: Number(process.env.RUNS ?? 20),
    endOnFailure: true,
  });
});
