import assert from "node:assert/strict";
import { test } from "node:test";
import { CarelessUser } from "../support/careless-user.js";

// To look further: SEEDS=$(seq -s, 100 200)
const SEEDS = process.env.SEEDS?.split(",").map(Number) ?? [1, 2, 3, 4];

for (const seed of SEEDS) {
  test(`no hint leads a careless user in a circle, and every run that they kept lands: seed ${seed}`, (t) => {
    const user = new CarelessUser(t, seed);
    user.play();
    for (const run of user.runs) {
      const delivered = user.repo.git("grep", "-l", "by hand", `team/run/${run}`, "--", user.folders.get(run));
      assert.equal(delivered.split("\n").length, 2, user.story);
      user.insist(["verify", `team/run/${run}`]);
    }
  });
}
