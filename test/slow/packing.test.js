import assert from "node:assert/strict";
import { test } from "node:test";
import { quick } from "../support/agents.js";
import { gate, project, TEAM } from "../support/sandbox.js";

for (const format of ["sha1", "sha256"]) {
  test(`a long run is packed when team run returns, and loses nothing (${format})`, (t) => {
    const repo = project(t, { initArguments: [`--object-format=${format}`] });
    const unreachable = repo.sh("echo mine | git hash-object -w --stdin");
    const names = Array.from({ length: 20 }, (_, index) => `n${index}`);
    const loose = () => Number(/^count: (\d+)/.exec(repo.git("count-objects", "-v"))[1]);
    const before = loose();
    repo.exits(3, "run", repo.plan([...names.map((name) => quick(name)), gate("ship", names)]));
    assert.ok(loose() - before < 30, `${loose() - before} loose objects`);
    repo.git("fsck", "--full", "--strict");
    assert.equal(repo.git("cat-file", "blob", unreachable), "mine");
    const withoutGit = repo.at(".", { PATH: "" });
    assert.equal(JSON.parse(withoutGit.exec(process.execPath, [TEAM, "next", "--json"]).stdout).state, "waiting");
    assert.equal(repo.approve("TASK-ship").state, "complete");
    repo.team("verify");
  });
}
