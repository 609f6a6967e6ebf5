import assert from "node:assert/strict";
import { test } from "node:test";
import { project, review, until, work } from "../support/sandbox.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { result, TOKENS, text, write } from "./support/model.js";

const DONE = result({ summary: "Done" });
const HEADLESS = { claude: ["--print", "--output-format=json"], codex: ["exec", "--json"] };
const SESSIONS = { claude: "~/.claude/projects", codex: "~/.codex/sessions" };

const blocked = async (repo, ...flags) => (await exits(repo, 3, "run", ...flags)).unassigned[0].reason;

/** A session that a person had with the host, outside team. */
async function chat(folder, host, words) {
  const { stdout } = await exec(folder, host, HEADLESS[host], words);
  return /"(?:session|thread)_id":"([^"]+)"/.exec(stdout)[1];
}

async function setUp(t, host, tasks = [work("api")]) {
  const repo = project(t);
  const model = await withHosts(t, repo, [host].flat());
  repo.start(tasks);
  return { repo, model };
}

for (const host of ["claude", "codex"]) {
  test(`${host}: a standing member keeps its session across attempts and, bound again, across runs`, async (t) => {
    const once = 'test "$TEAM_ATTEMPT" = 1 && team finish --verdict rework --issue Wrong || team finish --verdict pass';
    const { repo, model } = await setUp(t, host, [work("api"), review("check", ["api"], { run: once })]);
    const [{ id }] = repo.team("bind", "implementer").members;
    model.on("# TASK-api, attempt 1", write("api/a.js", "1\n"), result({ summary: "My first try" }));
    const second = model.on("# TASK-api, attempt 2", write("api/b.js", "2\n"), DONE);
    const first = await exits(repo, 0, "run");
    assert.match(second[0].text, /# TASK-api, attempt 1[\s\S]*# TASK-api, attempt 2/);
    assert.deepEqual([first.files.length, first.usage.inputTokens], [2, 4 * TOKENS.input]);
    const [{ session }] = repo.team("bind").members;
    const history = repo.git("log", "-p", repo.branch);
    assert.ok(history.includes(id) && !history.includes(session));
    repo.team("land");

    repo.start([work("web")]);
    const asked = model.requests.length;
    const reason = await blocked(repo);
    assert.match(reason, new RegExp(`is bound to ${first.run}`));
    assert.equal(model.requests.length, asked);
    repo.paste({ action: reason });
    const later = model.on("# TASK-web", write("web/a.js", "1\n"), DONE);
    const { usage, files } = await exits(repo, 0, "run");
    assert.match(later[0].text, new RegExp(`My first try.*one task of the run ${repo.id}`, "s"));
    assert.deepEqual([files[0].path, usage.inputTokens], ["web/a.js", 2 * TOKENS.input]);
  });

  test(`${host}: a person's session can be bound, but only in its own project and to one role`, async (t) => {
    const { repo, model } = await setUp(t, host, [work("api"), review("check", ["api"])]);
    repo.git("clone", "-q", ".", "../other");
    const foreign = await chat(repo.at("../other"), host, "Another project's secrets");
    const own = await chat(repo, host, "Remember the blue door");
    const refusal = (role, session) => repo.refused("BIND_REFUSED", "bind", role, "--session", session);
    assert.match(refusal("implementer", foreign).summary, /belongs to another project/);
    assert.match(refusal("implementer", "../../x").summary, /has no session/);
    repo.team("bind", "@impl", "--session", own);
    assert.match(repo.paste(refusal("reviewer", own)), /implementer +standing/);

    const member = model.on("# TASK-api", DONE);
    const reviewer = model.on("# TASK-check", result({ summary: "Sound", verdict: "pass" }));
    assert.equal((await exits(repo, 0, "run")).usage.inputTokens, 2 * TOKENS.input);
    assert.match(member[0].text, /blue door/);
    assert.doesNotMatch(reviewer[0].text, /blue door/);
  });

  test(`${host}: a member whose session has gone blocks its task, and nobody stands in`, async (t) => {
    const { repo, model } = await setUp(t, host);
    repo.team("bind", "implementer", "--session", await chat(repo, host, "Hello"));
    repo.sh(`rm -r ${SESSIONS[host]}`);
    const reason = await blocked(repo);
    assert.match(reason, /no longer has the session/);
    assert.deepEqual([repo.events(), model.requests.length], [["start"], 1]);
    repo.paste({ action: reason });
    model.on("# TASK-api", DONE);
    await exits(repo, 0, "run");
  });

  test(`${host}: a member whose session is open elsewhere is busy`, async (t) => {
    const { repo, model } = await setUp(t, host);
    const session = await chat(repo, host, "Hello");
    repo.team("bind", "implementer", "--session", session);
    let reply;
    model.on("Take your time", () => new Promise((resolve) => (reply = resolve)));
    const resume = host === "claude" ? [`--resume=${session}`] : ["resume", session, "-"];
    const open = exec(repo, host, [...HEADLESS[host], ...resume], "Take your time");
    await until(() => reply);
    const { unassigned, question } = await exits(repo, 3, "run").finally(() => reply(text("Thanks")));
    assert.match(unassigned[0]?.reason ?? question.text, /is busy|active writer/);
    await open;
    assert.equal(model.requests.length, 2);
  });
}

test("a member takes its tasks in turn, and is busy while one is claimed by hand", async (t) => {
  const tasks = [
    work("a"),
    work("b"),
    work("c"),
    work("end", { write: [], run: "true", needs: ["TASK-a", "TASK-b", "TASK-c"] }),
  ];
  const { repo, model } = await setUp(t, "claude", tasks);
  repo.team("bind", "implementer");
  const byHand = repo.claim("TASK-a");
  assert.match(await blocked(repo), /busy with TASK-a/);
  assert.match(repo.refused("BIND_REFUSED", "bind", "implementer", "--new").summary, /busy with TASK-a/);
  byHand.refused("PERSON_ONLY", "bind", "implementer", "--remove");
  byHand.team("finish", "--summary", "Nothing to change");
  model.on("# TASK-", DONE, DONE);
  await exits(repo, 0, "run");
  assert.deepEqual(repo.events().slice(3, 7), ["claim TASK-b", "handoff TASK-b", "claim TASK-c", "handoff TASK-c"]);
});

test("a member on another host than the task's, or still in an open run, blocks the task", async (t) => {
  const { repo, model } = await setUp(t, ["claude", "codex"], [work("api", { host: "codex" })]);
  const first = repo.id;
  repo.team("bind", "implementer", "--host", "claude");
  assert.match(await blocked(repo), /is on claude, and the task asks for codex/);
  repo.start([work("web")]);
  assert.match(repo.refused("BIND_REFUSED", "bind", "implementer", "--run", repo.id).summary, /has not ended/);
  assert.match(
    repo.refused("BIND_REFUSED", "bind", "implementer", "--temporary", "--run", repo.id).summary,
    /no helper/,
  );
  repo.team("bind", "implementer", "--remove", "--run", first);
  model.on("# TASK-api", DONE);
  await exits(repo, 0, "run", "--run", first);
});

test("a temporary helper keeps its session within its run, and never crosses to another", async (t) => {
  const { repo, model } = await setUp(t, "claude", [work("a"), work("b", { needs: ["TASK-a"] })]);
  repo.team("bind", "implementer", "--temporary");
  const seen = model.on("# TASK-", DONE, DONE, DONE);
  await exits(repo, 0, "run");
  assert.match(seen[1].text, /# TASK-a,[\s\S]*# TASK-b,/);
  const [{ session }] = repo.team("bind").members;
  repo.team("land");

  repo.start([work("c")]);
  assert.match(repo.refused("BIND_REFUSED", "bind", "implementer", "--session", session).summary, /temporary helper/);
  await exits(repo, 0, "run");
  assert.doesNotMatch(seen[2].text, /# TASK-a,/);
});

test("a member does not follow a checkout into a new project", async (t) => {
  const { repo } = await setUp(t, "claude");
  repo.team("bind", "implementer", "--session", await chat(repo, "claude", "Hello"));
  repo.team("cancel");
  repo.configure({ id: "PROJ-0123456789ab" });
  repo.start([work("web")]);
  assert.match(await blocked(repo), /belongs to PROJ-/);
  assert.match(repo.refused("BIND_REFUSED", "bind", "implementer").summary, /another project/);
});

test("under a grant without helpers, only a standing member works", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.team("auth", "grant", "--quote", "Go ahead with our own people", "--ref", "test");
  repo.team("start", repo.plan([work("api")]), "--manager");
  assert.match(await blocked(repo), /helper/);
  assert.match(repo.refused("BIND_REFUSED", "bind", "implementer", "--temporary").summary, /no temporary helpers/);
  repo.team("bind", "implementer");
  model.on("# TASK-api", DONE);
  await exits(repo, 0, "run");
});
