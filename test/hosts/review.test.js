import assert from "node:assert/strict";
import { test } from "node:test";
import { scoped } from "../support/agent-files.js";
import { project, repository, review, work } from "../support/sandbox.js";
import { exits, withHosts } from "./support/hosts.js";
import { result } from "./support/model.js";

const PASS = { summary: "Sound", verdict: "pass" };
const ID = "ISSUE-r1-api-1.1";
/** Codex's strict schemas allow no open map, so its facts come as a list. */
const FIXED = { claude: { [ID]: "fixed" }, codex: [{ name: ID, value: "fixed" }] };

for (const host of ["claude", "codex"]) {
  test(`${host} reviews and confirms a fix in a repository that has no project`, async (t) => {
    const repo = repository(t, { ...scoped("api", ["api/**"]), "api/limit.js": "limit(5);\n" });
    const model = await withHosts(t, repo, [host]);
    repo.write({ "api/limit.js": "limit(0);\n" });
    const issues = [{ message: "Nobody gets through", path: "api/limit.js", line: 1 }];
    const first = model.on("# TASK-r1-api", result({ summary: "Wrong", verdict: "rework", issues }));
    assert.equal((await exits(repo, 3, "review")).issues[0].id, ID);
    assert.match(first[0].text, /-limit\(5\);\s+\+limit\(0\);/);

    repo.write({ "api/limit.js": "limit(9);\n" });
    model.on("# TASK-r2-api", result(PASS));
    const verifier = model.on("# TASK-r2-verifier", result({ ...PASS, facts: FIXED[host] }));
    assert.equal((await exits(repo, 0, "review")).fixed[0].id, ID);
    assert.match(verifier[0].text, /api\/limit\.js:1: Nobody gets through/);
    assert.equal(repo.git("status", "--porcelain", "--ignored"), " M api/limit.js");
  });
}

test("a standing member of another run does not hold a review up", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.start([work("a"), review("r", ["a"])]);
  repo.team("bind", "reviewer");
  model.on("# TASK-r1-reviewer", result(PASS));
  assert.equal((await exits(repo.write({ "a.js": "1\n" }), 0, "review")).reviews[0].outcome, "pass");
});
