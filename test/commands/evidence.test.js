import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Forger, sshKey } from "../support/forgery.js";
import { gate, project, review, sandbox, started, work } from "../support/sandbox.js";

const lines = (...changed) => Array.from({ length: 20 }, (_, index) => changed[index] ?? `line ${index}`).join("\n");

/** A folder with no repository, and no git on its PATH. */
function elsewhere(t) {
  return sandbox(t).write({ "bin/git": null });
}

/** What an exporter who skips verification would write: every object of the history. */
function forgedEvidence(repo, tip) {
  const { stdout } = repo.exec("git", ["pack-objects", "--stdout", "--revs"], {
    input: Buffer.from(`${tip}\n`),
    encoding: "buffer",
  });
  return Buffer.concat([Buffer.from(`# team evidence 1\n${tip} ${repo.id}\n\n`), stdout]);
}

test("an evidence file verifies with no repository and no git, signatures included", async (t) => {
  const repo = project(t, { files: { "api/both.js": lines(), "secret.txt": "not part of the run\n" } });
  const key = sshKey(repo, "approver");
  repo.configure({ approvers: [key.line] });
  repo.git("config", "user.signingKey", key.file);
  repo.start([work("api"), review("check", ["api"]), gate("ship", ["check"])]);
  repo.deliver("TASK-api", { "api/main.js": "one\n", "api/both.js": lines("ours") });
  repo.commit({ "NEWS.md": "news\n" });
  repo.commit({ "api/both.js": `${lines()}\ntheirs` });
  repo.team("sync");
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship");
  const forger = new Forger(repo);
  repo.team("land", "--squash");
  const { file } = repo.team("export", repo.id);
  const evidence = readFileSync(file);
  const away = elsewhere(t).write({ "run.evidence": evidence });

  const [report] = away.team("verify", "run.evidence").runs;
  assert.deepEqual([report.mode, report.state, report.commit], ["history", "complete", forger.tip]);
  assert.deepEqual([report.signatures[0].key, report.unchecked], [key.fingerprint, ["api/both.js"]]);

  await t.test("it holds the run's files and no others", () => {
    repo.git("init", "-q", "--bare", "../unpacked");
    const unpacked = repo.at("../unpacked");
    unpacked.exec("git", ["unpack-objects"], { input: evidence.subarray(evidence.indexOf("PACK")) });
    const holds = (path) =>
      unpacked.exec("git", ["cat-file", "-e", repo.git("rev-parse", `${forger.tip}:${path}`)]).status === 0;
    const paths = ["api/main.js", `${forger.folder}/handoffs/TASK-api.1.md`, "secret.txt"];
    assert.deepEqual(paths.map(holds), [true, true, false]);
    const earlier = repo.git("rev-parse", `${forger.at("gate")}:${forger.folder}/state.json`);
    assert.notEqual(unpacked.exec("git", ["cat-file", "-e", earlier]).status, 0, "a state is known by its id alone");
  });

  await t.test("a forged history in it is named", () => {
    for (const [rule, commit] of [
      ["APPROVAL_UNSIGNED", forger.copy(forger.at("approve"))],
      ["OUT_OF_SCOPE", forger.copy(forger.at("handoff", "api"), { files: { "evil.js": "x" } })],
      ["MERGE_ADDS", forger.copy(forger.at("sync"), { files: { "evil.js": "x" } })],
    ]) {
      const error = away.write({ forged: forgedEvidence(repo, commit) }).refused("VERIFY_FAILED", "verify", "forged");
      assert.deepEqual([error.rule, error.commit], [rule, commit]);
    }
  });

  await t.test("damage is told from forgery", () => {
    const flipped = Buffer.from(evidence).fill(evidence[1000] ^ 1, 1000, 1001);
    const otherTip = Buffer.from(evidence).fill("0", 18, 58);
    for (const content of [evidence.subarray(0, -100), evidence.subarray(0, 80), flipped, otherTip])
      away.write({ damaged: content }).refused("EVIDENCE_DAMAGED", "verify", "damaged");
    away.write({ "notes.txt": "hello" }).refused("NOT_EVIDENCE", "verify", "notes.txt");
    away.refused("FILE_MISSING", "verify", "gone.evidence");
  });

  await t.test("export overwrites only evidence, and needs the events", () => {
    repo.team("export");
    repo.paste(repo.refused("FILE_IN_THE_WAY", "export", "--output", "secret.txt"));
    assert.equal(repo.read("secret.txt"), "not part of the run\n");
    repo.git("branch", "-D", repo.branch);
    assert.match(repo.paste(repo.refused("EVENTS_GONE", "export", repo.id)), /records only/);
  });
});

test("syncs with a conflict, a rename and a rebased base verify, with git and without", (t) => {
  const repo = started(t, [work("api", { write: ["api/**", "lib/**"] }), gate("ship", ["api"])], {
    files: { "api/old.js": lines(), "lib/clash.js": "base\n" },
  });
  repo.deliver("TASK-api", { "api/old.js": lines("ours"), "lib/clash.js": "ours\n" });
  repo.commit({ "NEWS.md": "news\n" });
  repo.team("sync");
  repo.git("commit", "-q", "--amend", "-m", "reworded");
  repo.team("sync");
  repo.commit({ "api/old.js": null, "api/new.js": lines(), "lib/clash.js": "theirs\n" });
  const resolver = repo.team("sync").tasks.find(({ id }) => id.startsWith("TASK-sync")).id;
  repo.deliver(resolver, { "lib/clash.js": "both\n" });
  assert.equal(repo.team("verify").runs[0].unchecked, undefined);
  const away = elsewhere(t).write({ run: readFileSync(repo.team("export").file) });
  assert.ok(away.team("verify", "run").runs[0].unchecked.includes("api/new.js"));
});
