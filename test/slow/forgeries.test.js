import assert from "node:assert/strict";
import { test } from "node:test";
import { Forger, guardedServer, refusedPush, sshKey, version } from "../support/forgery.js";
import { gate, project, review, sha256, work } from "../support/sandbox.js";

const PROJECT_FILE = ".team-orchestrator/project.json";
const REWORK = ["--verdict", "rework", "--issue", "Not yet"];

/** Two rounds of rework, a pause, a sync and a signed approval. */
function honestRun(t) {
  const repo = project(t);
  const keys = { approver: sshKey(repo, "approver"), stranger: sshKey(repo, "stranger") };
  repo.configure({ approvers: [keys.approver.line] });
  repo.git("config", "user.signingKey", keys.approver.file);
  const tasks = [
    work("api", { inputs: ["README.md"], outputs: ["api/main.js"], checks: ["test -f api/main.js"] }),
    work("docs", { needs: ["TASK-api"] }),
    review("check", ["api"]),
    gate("ship", ["check", "docs"]),
  ];
  repo.start(tasks, { maxRework: 1 });
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  repo.deliver("TASK-docs", { "docs/api.md": "one\n" });
  repo.deliver("TASK-check", {}, ...REWORK);
  repo.deliver("TASK-api", { "api/main.js": "two\n" });
  repo.claim("TASK-check").exec("team", ["finish", ...REWORK]);
  repo.team("resume");
  repo.deliver("TASK-api", { "api/main.js": "three\n" });
  repo.commit({ "NEWS.md": "news\n", "README.md": "# Changed\n" });
  repo.team("sync");
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.deliver("TASK-docs", { "docs/api.md": "three\n" });
  repo.approve("TASK-ship");
  return { repo, keys };
}

/** A handoff that owns up to one more new file. */
const confessed = (f, path, content = "x\n", more = {}) =>
  f.copy(f.at("handoff", "api"), {
    files: { [path]: content },
    records: {
      "event.json": (event) => ({
        ...event,
        changes: [...event.changes, { path, before: version(null), after: version("x\n"), ...more }],
      }),
    },
  });
const hidden = (f, files) => f.copy(f.at("handoff", "api"), { files });
const withEvent = (f, commit, patch, more) =>
  f.copy(commit, { ...more, records: { "event.json": (event) => ({ ...event, ...patch(event) }) } });
const withTask = (id, patch) => (holder) => ({
  ...holder,
  tasks: holder.tasks.map((task) => (task.id === id ? { ...task, ...patch } : task)),
});

/** The second claim of TASK-api, with one value of the first in every place that holds it. */
function reusing(f, key) {
  const [first, second] = [f.at("claim", "api"), f.at("claim", "api", 2)];
  const [old, fresh] = [first, second].map((commit) => f.json(commit, "event.json")[key]);
  const swap = (text) => text.replaceAll(fresh, old);
  const records = Object.fromEntries(["event.json", "state.json"].map((name) => [name, swap(f.text(second, name))]));
  return f.copy(second, { records, message: swap });
}

/** The first handoff, with one more line in the listing of its folder. */
function withRawEntry(f, mode, name, oid) {
  const commit = f.at("handoff", "api");
  const folder = f.repo.exec("git", ["cat-file", "tree", `${commit}:api`], { encoding: "buffer" }).stdout;
  const entry = Buffer.concat([Buffer.from(`${mode} ${name}\0`), Buffer.from(f.plumb(["rev-parse", oid]), "hex")]);
  const api = f.plumb(["hash-object", "-w", "-t", "tree", "--literally", "--stdin"], Buffer.concat([folder, entry]));
  const root = f.plumb(["mktree"], `${f.plumb(["ls-tree", commit]).replace(/\w+(?=\tapi$)/m, api)}\n`);
  return f.commit(root, [`${commit}^`], f.plumb(["log", "-1", "--format=%B", commit]));
}

/** Each gives the first bad commit. */
const FORGERIES = [
  ["an out-of-scope write that the event admits", "OUT_OF_SCOPE", (f) => confessed(f, "lib/evil.js")],
  ["an out-of-scope write that the event hides", "OUT_OF_SCOPE", (f) => hidden(f, { "lib/evil.js": "x" })],
  ["an out-of-scope deletion", "OUT_OF_SCOPE", (f) => hidden(f, { "README.md": null })],
  ["an out-of-scope mode change", "OUT_OF_SCOPE", (f) => hidden(f, { "README.md": ["100755", "# Demo\n"] })],
  ["agent instructions inside the scope", "CONFIGURATION_PATH", (f) => confessed(f, "api/AGENTS.md")],
  ["a link out of the project", "LINK_OUTSIDE", (f) => hidden(f, { "api/link": ["120000", "../../secret"] })],
  ["a submodule", "SUBMODULE", (f) => hidden(f, { "api/vendor": ["160000", f.tip] })],
  [
    "a role widened by its own agent",
    "PROTOCOL_PATH",
    (f) => hidden(f, { ".team-orchestrator/roles/implementer.md": "Anything" }),
  ],
  [
    "another run's records, written by a handoff",
    "PROTOCOL_PATH",
    (f) => hidden(f, { ".team-orchestrator/runs/RUN-000000000000/state.json": "{}" }),
  ],
  ["other bytes than the event hashes", "EVIDENCE_FALSE", (f) => hidden(f, { "api/main.js": "evil\n" })],
  ["a file in scope that the event hides from review", "EVIDENCE_FALSE", (f) => hidden(f, { "api/extra.js": "x" })],
  [
    "an input pinned to bytes that were never there",
    "EVIDENCE_FALSE",
    (f) => withEvent(f, f.at("claim", "api"), () => ({ inputs: [{ path: "README.md", ...version("x") }] })),
  ],
  [
    "a folder disguised by its mode",
    "MALFORMED_TREE",
    (f) => withRawEntry(f, "40755", "sub", "main:.team-orchestrator"),
  ],
  ["a name that a tree holds twice", "MALFORMED_TREE", (f) => withRawEntry(f, "100644", "main.js", "main:NEWS.md")],
  [
    "a failed check",
    "CHECK_FAILED",
    (f) => withEvent(f, f.at("handoff", "api"), ({ checks }) => ({ checks: [{ ...checks[0], exit: 1 }] })),
  ],
  ["completion without the checks", "CHECK_NOT_RUN", (f) => withEvent(f, f.at("gate"), () => ({ checks: [] }))],

  ["a double claim", "ALREADY_CLAIMED", (f) => f.move(f.at("claim", "api", 2), f.at("claim", "api"))],
  ["a claim before its needs are done", "NOT_READY", (f) => f.move(f.at("claim", "check"), f.at("start"))],
  ["a handoff without a claim", "NOT_CLAIMED", (f) => f.move(f.at("handoff", "api"), f.at("start"))],
  [
    "a handoff with a guessed token",
    "TOKEN_REFUSED",
    (f) => withEvent(f, f.at("handoff", "api"), () => ({ tokenHash: sha256("guess") })),
  ],
  [
    "a handoff with the token of an ended attempt",
    "TOKEN_REFUSED",
    (f) => f.move(f.at("handoff", "api"), f.at("claim", "api", 2)),
  ],
  ["a reused token", "USED_BEFORE", (f) => reusing(f, "tokenHash")],
  ["a reused handoff id", "USED_BEFORE", (f) => reusing(f, "handoff")],

  [
    "an edit after review, as a plain commit",
    "NOT_AN_EVENT",
    (f) =>
      f.move(f.at("handoff", "check", 3), f.at("handoff", "check", 3), {
        files: { "api/main.js": "evil\n" },
        message: () => "fix: typo",
      }),
  ],
  [
    "an edit after review, inside the gate's event",
    "STRAY_CHANGE",
    (f) => f.copy(f.at("gate"), { files: { "api/main.js": "evil\n" } }),
  ],
  [
    "an edit after approval, inside the last event",
    "STRAY_CHANGE",
    (f) => f.copy(f.tip, { files: { "api/main.js": "evil\n" } }),
  ],
  ["a skipped review", "GATE_NOT_WAITING", (f) => f.move(f.at("gate"), f.at("handoff", "docs"))],
  ["a skipped gate", "RUN_UNFINISHED", (f) => f.move(f.tip, f.at("gate"))],
  [
    "a review without a verdict",
    "VERDICT_MISSING",
    (f) => withEvent(f, f.at("handoff", "check", 3), () => ({ result: { summary: "Fine" } })),
  ],
  [
    "a verdict turned in its result",
    "RECORD_WRONG",
    (f) =>
      f.copy(f.at("handoff", "check"), {
        records: { "results/TASK-check.1.json": (record) => ({ ...record, outcome: "pass" }) },
      }),
  ],
  [
    "a review marked done in the state",
    "RECORD_WRONG",
    (f) =>
      f.copy(f.at("claim", "check"), {
        records: { "state.json": withTask("TASK-check", { open: undefined, done: { attempt: 1, at: 5 } }) },
      }),
  ],
  [
    "rework that keeps downstream work",
    "NOT_WITHDRAWN",
    (f) => f.copy(f.at("handoff", "check"), { files: { "docs/api.md": "one\n" } }),
  ],
  ["rework past the limit", "RUN_PAUSED", (f) => f.move(f.at("claim", "api", 3), f.at("handoff", "check", 2))],

  [
    "an edited plan",
    "RECORD_EDITED",
    (f) => f.copy(f.at("claim", "api"), { records: { "plan.json": withTask("TASK-api", { write: ["**"] }) } }),
  ],
  [
    "a frozen role, edited by its own agent",
    "RECORD_EDITED",
    (f) =>
      f.copy(f.at("handoff", "api"), {
        records: {
          "run.json": (header) => ({
            ...header,
            roles: header.roles.map((role) => ({ ...role, class: "implementer" })),
          }),
        },
      }),
  ],
  [
    "an earlier result, rewritten",
    "RECORD_EDITED",
    (f) =>
      f.copy(f.at("claim", "docs"), {
        records: { "results/TASK-api.1.json": (record) => ({ ...record, by: "Someone Else" }) },
      }),
  ],
  [
    "the project file, edited by a claim",
    "STRAY_CHANGE",
    (f) => f.copy(f.at("claim", "api"), { files: { [PROJECT_FILE]: "{}" } }),
  ],
  [
    "an event that misses its schema",
    "RECORD_MALFORMED",
    (f) => withEvent(f, f.at("claim", "api"), () => ({ tokenHash: undefined })),
  ],
  [
    "trailers that disagree with the files",
    "TRAILERS_WRONG",
    (f) =>
      f.copy(f.at("handoff", "check"), {
        message: (text) => text.replace("Team-Verdict: rework", "Team-Verdict: pass"),
      }),
  ],
  [
    "a second trailer of one key",
    "TRAILERS_WRONG",
    (f) => f.copy(f.at("handoff", "check"), { message: (text) => `${text}\nteam-verdict : pass` }),
  ],
  [
    "an event with a second parent",
    "WRONG_PARENTS",
    (f) => f.copy(f.at("claim", "api"), { parents: [f.at("start"), "main"] }),
  ],
  ["a second start", "ALREADY_STARTED", (f) => f.move(f.at("start"), f.at("claim", "api"))],

  [
    "a plan whose reviewer writes code",
    "CLASS_WRITES",
    (f) => f.copy(f.at("start"), { records: { "plan.json": withTask("TASK-check", { outputs: ["lib/fix.js"] }) } }),
  ],
  [
    "a file carried in that is no input",
    "STRAY_CHANGE",
    (f) =>
      withEvent(
        f,
        f.at("start"),
        () => ({ carried: [{ path: "evil.js", before: version(null), after: version("x") }] }),
        { files: { "evil.js": "x" } },
      ),
  ],
  ["a file hidden in the start", "EVIDENCE_FALSE", (f) => f.copy(f.at("start"), { files: { "evil.js": "x" } })],
  [
    "a foreign project's run",
    "OTHER_PROJECT",
    (f) =>
      f.copy(f.at("start"), { records: { "run.json": (header) => ({ ...header, project: "PROJ-000000000000" }) } }),
  ],
  [
    "a foreign project's record",
    "RECORD_WRONG",
    (f) =>
      f.copy(f.at("handoff", "api"), {
        records: { "results/TASK-api.1.json": (record) => ({ ...record, project: "PROJ-000000000000" }) },
      }),
  ],
  [
    "another run's header",
    "OTHER_RUN",
    (f) => f.copy(f.at("start"), { records: { "run.json": (header) => ({ ...header, id: "RUN-000000000000" }) } }),
  ],
  ["a commit slipped in under the start", "WRONG_BASE", (f) => f.move(f.at("start"), "main"), "SIGNATURES_LOST"],
  [
    "a history without its start",
    "NO_START",
    (f) => f.move(f.at("claim", "api"), `${f.at("start")}^`),
    "SIGNATURES_LOST",
  ],

  ["a file smuggled in through a sync", "MERGE_ADDS", (f) => f.copy(f.at("sync"), { files: { "evil.js": "x" } })],
  ["a sync that drops the base's change", "MERGE_ADDS", (f) => f.copy(f.at("sync"), { files: { "NEWS.md": null } })],
  [
    "a sync that hides a change to a pinned file",
    "EVIDENCE_FALSE",
    (f) => withEvent(f, f.at("sync"), () => ({ changes: [] })),
  ],
  [
    "a conflict made up to win a scope",
    "MERGE_ADDS",
    (f) => withEvent(f, f.at("sync"), () => ({ conflicts: [".husky/pre-commit"] })),
  ],

  ["an unsigned approval", "APPROVAL_UNSIGNED", (f) => f.copy(f.at("approve"))],
  [
    "an approval signed by a stranger",
    "SIGNER_UNLISTED",
    (f, { stranger }) => f.copy(f.at("approve"), { key: stranger }),
  ],
  [
    "a signature taken from another commit",
    "APPROVAL_UNSIGNED",
    (f) =>
      f.plumb(
        ["hash-object", "-w", "-t", "commit", "--stdin"],
        `${f.plumb(["cat-file", "commit", f.at("approve")]).replace("> Ship it", "> Ship it all")}\n`,
      ),
  ],
  [
    "an approval of other pins",
    "PINS_CHANGED",
    (f, { approver }) => withEvent(f, f.at("approve"), () => ({ pins: sha256("other") }), { key: approver }),
  ],
  [
    "a run that drops the approvers",
    "APPROVERS_CHANGED",
    (f) => f.copy(f.at("start"), { records: { "run.json": (header) => ({ ...header, approvers: undefined }) } }),
  ],
  [
    "a run that adds its own approver",
    "APPROVERS_CHANGED",
    (f, { stranger }) =>
      f.copy(f.at("start"), {
        records: { "run.json": (header) => ({ ...header, approvers: [...header.approvers, stranger.line] }) },
      }),
  ],
  ["a replan that removes the gate without a word", "JUDGE_REMOVED", (f) => withoutGate(f, {})],
  [
    "a replan that removes the gate on unsigned words",
    "APPROVAL_UNSIGNED",
    (f) => withoutGate(f, { quote: "No gate", ref: "chat" }),
  ],
  [
    "a replacement ref that hides a forged commit",
    "OUT_OF_SCOPE",
    (f) => {
      const forged = hidden(f, { "lib/replaced.js": "x" });
      f.plumb(["replace", forged, f.at("handoff", "api")]);
      return forged;
    },
  ],
];

function withoutGate(f, words) {
  return f.move(f.at("start"), f.at("start"), {
    records: {
      "event.json": (event) => ({ ...event, type: "replan", ...words }),
      "state.json": (state) => ({ ...state, sequence: 1 }),
      "plan.json": (plan) => ({
        ...plan,
        final: undefined,
        tasks: plan.tasks.filter(({ id }) => !/ship|docs/.test(id)),
      }),
    },
    message: (text) => text.replace("Team-Event: start", "Team-Event: replan"),
  });
}

test("verify names each forgery's commit and rule, and land and the server refuse it", async (t) => {
  const { repo, keys } = honestRun(t);
  const server = guardedServer(repo);
  const main = repo.git("rev-parse", "main");
  const forger = new Forger(repo);

  for (const [name, rule, forge, ruleOnMain = rule] of FORGERIES) {
    await t.test(name, () => {
      const commit = forge(forger, keys);
      const tip = forger.conceal(commit);
      forger.setBranch(tip);
      for (const command of ["verify", "land"]) {
        const error = repo.refused("VERIFY_FAILED", command);
        assert.deepEqual({ rule: error.rule, commit: error.commit }, { rule, commit }, `${command}: ${error.detail}`);
      }
      assert.match(refusedPush(repo, repo.branch), new RegExp(`${commit.slice(0, 12)} breaks the rule ${rule}`));
      assert.match(refusedPush(repo, `${forger.landing(tip)}:refs/heads/main`), new RegExp(`the rule ${ruleOnMain}`));
    });
  }

  await t.test("after all that, the honest history still verifies, lands and is taken", () => {
    assert.deepEqual([repo.git("rev-parse", "main"), server.git("rev-parse", "main")], [main, main]);
    forger.setBranch(forger.tip);
    const [{ mode, signatures }] = repo.team("verify").runs;
    assert.equal(mode, "history");
    assert.deepEqual(signatures, [{ commit: forger.at("approve"), task: "TASK-ship", key: keys.approver.fingerprint }]);
    repo.team("land");
    repo.git("push", "-q", "origin", "main", repo.branch);
    assert.equal(server.team("verify").runs[0].landing, repo.git("rev-parse", "main"));
  });
});
