// npm run stress [KILLS] [SEED]
import { test } from "node:test";
import { crashTest } from "./crashes.js";

const [kills = 1000, seed = 1] = process.argv.slice(2).map(Number);

test(`${kills} kills lose nothing`, async (t) => {
  t.diagnostic(`kills by command: ${JSON.stringify(await crashTest(t, { kills, seed }))}`);
});
