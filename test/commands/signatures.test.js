import assert from "node:assert/strict";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { test } from "node:test";
import { Forger, sshKey } from "../support/forgery.js";
import { gate, project, work } from "../support/sandbox.js";

const TASKS = [work("api"), gate("ship", ["api"])];
const ANSWER = ["--quote", "Ship it", "--ref", "test"];

function atSignedGate(repo, approvers) {
  repo.configure({ approvers });
  repo.start(TASKS);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
}

test("approve refuses at once a signature that would not count", (t) => {
  const repo = project(t);
  const [key, late] = [sshKey(repo, "id_ed25519"), sshKey(repo, "late")];
  atSignedGate(repo, [key.line]);
  const tip = repo.git("rev-parse", repo.branch);
  const keyless = repo.refused("SIGNATURE_NEEDED", "approve", "TASK-ship", ...ANSWER);
  assert.ok(keyless.summary.includes(key.fingerprint));

  repo.configure({ approvers: [key.line, late.line] });
  repo.git("config", "user.signingKey", late.file);
  const before = repo.git("rev-parse", repo.branch);
  assert.deepEqual(repo.refused("SIGNATURE_NEEDED", "approve", "TASK-ship", ...ANSWER).codes, ["SIGNER_UNLISTED"]);
  repo.refused("SIGNATURE_NEEDED", "replan", repo.plan([work("api")]), ...ANSWER);
  assert.equal(before, tip);
  assert.ok(!repo.events().some((event) => /^(approve|replan)/.test(event)));

  repo.sh("mkdir ~/.ssh && mv ~/id_ed25519* ~/.ssh");
  repo.paste(keyless);
  assert.equal(repo.approve("TASK-ship").state, "complete");
  const [{ commit, key: signer }] = repo.team("verify").runs[0].signatures;
  assert.equal(signer, key.fingerprint);
  repo.write({ "../signers": `user@example.com ${key.line}\n` });
  repo.git("-c", `gpg.ssh.allowedSignersFile=${repo.path("../signers")}`, "verify-commit", commit);
});

test("start refuses approvers that are uncommitted or are no keys", (t) => {
  const repo = project(t);
  repo.configure({ approvers: ["me@example.com"] });
  assert.deepEqual(repo.refused("PROJECT_UNVERIFIABLE", "start", repo.plan(TASKS)).codes, ["NOT_A_KEY"]);
  const path = ".team-orchestrator/project.json";
  repo.write({ [path]: JSON.stringify({ ...JSON.parse(repo.read(path)), approvers: undefined }) });
  const error = repo.refused("PROJECT_UNVERIFIABLE", "start", repo.plan(TASKS));
  assert.deepEqual(error.codes, ["APPROVERS_CHANGED"]);
  assert.match(repo.paste(error), /approvers/);
});

const field = (content) => {
  const bytes = Buffer.from(content);
  return Buffer.concat([Buffer.from(bytes.length.toString(16).padStart(8, "0"), "hex"), bytes]);
};
const fields = (...contents) => Buffer.concat(contents.map(field));
const hash = (algorithm, data) => createHash(algorithm).update(data).digest();

/** What a FIDO token would answer, so that no hardware is needed. git and ssh-keygen confirm its signatures below. */
function softwareToken() {
  const type = "sk-ssh-ed25519@openssh.com";
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const key = fields(type, Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url"), "ssh:");
  const presence = Buffer.from([1, 0, 0, 0, 7]);
  const signCommit = (payload, namespace) => {
    const data = Buffer.concat([Buffer.from("SSHSIG"), fields(namespace, "", "sha512", hash("sha512", payload))]);
    const raw = sign(null, Buffer.concat([hash("sha256", "ssh:"), presence, hash("sha256", data)]), privateKey);
    const signature = Buffer.concat([fields(type, raw), presence]);
    const blob = Buffer.concat([Buffer.from("SSHSIG\0\0\0\x01"), fields(key, namespace, "", "sha512", signature)]);
    const armour = `-----BEGIN SSH SIGNATURE-----\n ${blob.toString("base64")}\n -----END SSH SIGNATURE-----`;
    return payload.replace("\n\n", `\ngpgsig ${armour}\n\n`);
  };
  return { line: `${type} ${key.toString("base64")}`, signCommit };
}

test("every kind of SSH key counts, however its line was saved", (t) => {
  const repo = project(t);
  const kinds = [["ed25519"], ["rsa", "-b", "2048"], ...["256", "384", "521"].map((bits) => ["ecdsa", "-b", bits])];
  const keys = kinds.map((kind) => sshKey(repo, kind.join(""), ...kind));
  const token = softwareToken();
  const forms = [(line) => `${line}\r\n`, (line) => `me@example.com namespaces="git" ${line}`, (line) => ` ${line}`];
  atSignedGate(repo, [...keys.map(({ line }, index) => forms[index % 3](line)), token.line]);
  repo.git("config", "user.signingKey", keys[0].file);
  repo.approve("TASK-ship");
  const forger = new Forger(repo);
  const store = (text) => forger.plumb(["hash-object", "-w", "-t", "commit", "--stdin"], text);
  for (const key of keys) {
    const signed = forger.copy(forger.at("approve"), { key });
    assert.equal(repo.team("verify", signed).runs[0].signatures[0].key, key.fingerprint);
    const altered = store(`${repo.git("cat-file", "commit", signed).replace("> Ship it", "> Ship")}\n`);
    assert.equal(repo.refused("VERIFY_FAILED", "verify", altered).rule, "APPROVAL_UNSIGNED");
  }

  const payload = `${repo.git("cat-file", "commit", forger.copy(forger.at("approve")))}\n`;
  const signed = store(token.signCommit(payload, "git"));
  repo.write({ "../signers": `user@example.com ${token.line}\n` });
  repo.git("-c", `gpg.ssh.allowedSignersFile=${repo.path("../signers")}`, "verify-commit", signed);
  assert.equal(repo.team("verify", signed).runs[0].signatures.length, 1);
  assert.equal(
    repo.refused("VERIFY_FAILED", "verify", store(token.signCommit(payload, "file"))).rule,
    "APPROVAL_UNSIGNED",
  );
});
