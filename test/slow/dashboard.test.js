import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { WebSocket } from "ws";
import { dashboard, keepRunning } from "../support/dashboard.js";
import { atGate, gate, project, review, started, until, work } from "../support/sandbox.js";
import { shared } from "../support/server.js";

/** Unlike fetch, this lets a test set Host and Origin. */
async function call(url, { body, headers = {}, method = body ? "POST" : "GET" } = {}) {
  const own = method === "GET" ? {} : { origin: new URL(url).origin };
  const given = Object.fromEntries(Object.entries({ ...own, ...headers }).filter(([, value]) => value));
  const sent = request(url, { method, headers: given, agent: false });
  const [response] = await once(sent.end(typeof body === "object" ? JSON.stringify(body) : body), "response");
  const content = await text(response);
  const isJson = response.headers["content-type"].startsWith("application/json");
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
}

async function read(url, name, query) {
  const { status, body } = await call(`${url}${name}?${new URLSearchParams(query)}`);
  assert.equal(status, 200, JSON.stringify(body));
  return body;
}

/** `latest` is the last update that the page would have been sent. */
async function listen(t, url, run = "") {
  const socket = new WebSocket(`${url}events?run=${run}`);
  const feed = {};
  socket
    .on("error", () => {})
    .on("message", (data) => {
      if (data.length > 0) feed.latest = JSON.parse(data);
    });
  t.after(() => socket.terminate());
  await until(() => feed.latest);
  return feed;
}

test("the server answers only its own link, host and origin", async (t) => {
  const repo = atGate(t);
  const [{ url }, other] = [await dashboard(t, repo), await dashboard(t, repo)];
  const { origin, hostname, port, pathname } = new URL(url);
  assert.equal(hostname, "127.0.0.1");
  const names = { run: repo.id, task: "TASK-ship" };
  const body = { ...names, quote: "Yes", pins: (await read(url, "changes", names)).pins };

  const refused = {
    "no secret": [`${origin}/`],
    "no secret for the events": [`${origin}/events`],
    "another launch's secret": [origin + new URL(other.url).pathname],
    "the start of the secret": [`${origin}${pathname.slice(0, 9)}/`],
    "an answer without the secret": [`${origin}/x/approve`, { body }],
    "another host name": [url, { headers: { host: `example.test:${port}` } }],
    "a host name that starts like ours": [url, { headers: { host: `localhost.example.test:${port}` } }],
    "a read by another site": [`${url}roles`, { headers: { origin: "http://example.test" } }],
    "an answer from another site": [`${url}approve`, { body, headers: { origin: "http://example.test" } }],
    "an answer from another port": [`${url}approve`, { body, headers: { origin: new URL(other.url).origin } }],
    "an answer from a file": [`${url}approve`, { body, headers: { origin: "null" } }],
    "a goal from another site": [
      `${url}draft`,
      { body: { goal: "Do it" }, headers: { origin: "http://example.test" } },
    ],
    "a landing without the secret": [`${origin}/x/land`, { body }],
    "an answer without an origin": [`${url}approve`, { body, headers: { origin: "" } }],
  };
  for (const [name, [address, options]] of Object.entries(refused)) {
    const reply = await call(address, options);
    assert.deepEqual([reply.status, reply.body.error.code], [403, "REQUEST_REFUSED"], name);
  }
  const sockets = [[`${origin}/x/events`], [`${url}events`, { origin: "http://example.test" }]];
  for (const [address, options] of sockets)
    await assert.rejects(once(new WebSocket(address, options), "open"), /response: 403/);
  assert.equal(repo.states().ship, "waiting");

  const page = await call(url, { headers: { host: "localhost:4800" } });
  assert.equal(page.status, 200, "a tunnel may use another port");
  assert.equal(page.headers["content-security-policy"], "frame-ancestors 'none'");
  assert.match(page.body, /content="default-src 'none'/);
  assert.equal((await call(`${url}approve`, { body })).status, 200);
  assert.equal(repo.team("status").state, "complete");
});

test("a bad request gets a clear refusal, and the server goes on", async (t) => {
  const repo = atGate(t);
  const { url } = await dashboard(t, repo);
  const names = { run: repo.id, task: "TASK-ship", quote: "Yes" };
  const cases = [
    ["BAD_REQUEST", "approve", { body: names }],
    ["BAD_REQUEST", "approve", { body: { ...names, pins: "" } }],
    ["BAD_REQUEST", "approve", { body: "{ not JSON" }],
    ["BAD_REQUEST", `approve?${new URLSearchParams({ ...names, pins: "0".repeat(64) })}`],
    ["BAD_REQUEST", "constructor"],
    ["BAD_REQUEST", `log?run=${repo.id}&task=TASK-api&attempt=-1`],
    ["PINS_CHANGED", "approve", { body: { ...names, pins: "0".repeat(64) } }],
    ["UNKNOWN_TASK", `log?run=${repo.id}&task=../../../config&attempt=1`],
    ["UNKNOWN_TASK", `activity?run=${repo.id}&task=../../../config&attempt=1&offset=0`],
    ["BAD_REQUEST", "patch?from=--output=x&to=HEAD&path=a"],
    ["UNKNOWN_RUN", "run", { body: { run: "RUN-000000000000" } }],
    ["DRAFT_MOVED_ON", "reply", { body: { prompt: "gone", answer: "run" } }],
    ["UNKNOWN_RUN", "log?run=..&task=TASK-api&attempt=1"],
    ["UNKNOWN_ATTEMPT", `attempt?run=${repo.id}&task=TASK-api&attempt=2`],
  ];
  for (const [code, path, options] of cases)
    assert.equal((await call(url + path, options)).body.error.code, code, path);
  assert.equal((await listen(t, url, "RUN-000000000000")).latest.error.code, "UNKNOWN_RUN");
  assert.equal(repo.states().ship, "waiting");
});

test("ui stops on Ctrl-C, names a busy port, and is not for agents", async (t) => {
  const repo = started(t, [work("api")]);
  const server = await dashboard(t, repo, "--run", repo.id);
  const { port, hash, href } = new URL(server.url);
  assert.equal(hash, `#/${repo.id}`);
  assert.match(repo.refused("PORT_UNAVAILABLE", "ui", "--port", port).action, /: team ui$/);
  repo.exits(2, "ui", "--port", "70000");
  repo.claim("TASK-api").refused("PERSON_ONLY", "ui");
  await listen(t, href.replace(hash, ""));
  assert.equal((await server.stop()).status, 0);
});

test("runs that wait for a person come first, from before the first run until after the last has landed", async (t) => {
  const repo = project(t);
  const { url } = await dashboard(t, repo);
  const feed = await listen(t, url);
  assert.deepEqual(feed.latest, { runs: [] });
  const listed = (...expected) =>
    until(() => String(feed.latest.runs.map(({ goal, state }) => `${goal} ${state}`)) === String(expected), expected);

  const run = repo.start([work("api"), gate("ship", ["api"])], { goal: "Older" });
  repo.deliver("TASK-api", { "api/a.js": "one\n" });
  repo.start([work("web")], { goal: "Newer" });
  await listed("Older waiting", "Newer active");
  repo.team("pause", "--run", repo.id);
  await listed("Newer paused", "Older waiting");
  repo.team("cancel", "--run", repo.id);
  repo.approve("TASK-ship", "--run", run);
  await listed("Older complete", "Newer cancelled");
  repo.team("land", "--run", run);
  await listed("Newer cancelled", "Older landed");
  await until(() => feed.latest.view.landed);

  repo.git("update-ref", "-d", `refs/heads/team/run/${run}`);
  const { view } = (await listen(t, (await dashboard(t, repo)).url, run)).latest;
  assert.deepEqual(
    view.attempts.map(({ task, outcome }) => `${task} ${outcome}`),
    ["TASK-api done", "TASK-ship approved"],
  );
});

test("a run that cannot be read does not hide the others", async (t) => {
  const repo = atGate(t);
  repo.git("branch", "team/run/RUN-000000000000");
  const { runs, view } = (await listen(t, (await dashboard(t, repo)).url)).latest;
  assert.deepEqual(
    runs.map(({ state, error }) => state ?? error.code),
    ["waiting", "RUN_UNREADABLE"],
  );
  assert.equal(view.run, repo.id);
});

test("the change between attempts leaves out what stayed, also where the first was withdrawn", async (t) => {
  const repo = started(t, [
    work("api"),
    work("web", { needs: ["TASK-api"] }),
    review("check", ["api", "web"], { reworkTo: "TASK-api" }),
  ]);
  repo.deliver("TASK-api", { "api/a.js": "one\n", "api/same.js": "same\n" });
  repo.deliver("TASK-web", { "web/w.js": "kept\nold\n" });
  repo.deliver("TASK-check", {}, "--verdict", "rework", "--summary", "No", "--issue", "Say two");
  repo.deliver("TASK-api", { "api/a.js": "two\n" });
  repo.deliver("TASK-web", { "web/w.js": "kept\nnew\n" });
  repo.claim("TASK-check");
  const { url } = await dashboard(t, repo);
  const since = async (task) =>
    (await read(url, "since", { run: repo.id, task, attempt: 2 })).files.flatMap(({ patch }) =>
      patch.match(/^[-+]\w+$/gm),
    );
  assert.deepEqual(await since("TASK-api"), ["-one", "+two"]);
  assert.deepEqual(await since("TASK-web"), ["-old", "+new"]);
  assert.deepEqual(await since("TASK-check"), ["-one", "+two", "-old", "+new"]);
  assert.deepEqual((await listen(t, url)).latest.view.rework, [{ from: "TASK-check", to: "TASK-api", rounds: 1 }]);
});

test("a long log is cut to its end, without terminal codes", async (t) => {
  const repo = started(t, [
    work("api", { run: String.raw`seq 100000; printf '\033[31mred\033[0m\r\n'; mkdir api; touch api/f` }),
  ]);
  repo.team("run");
  const { text, file } = await read((await dashboard(t, repo)).url, "log", {
    run: repo.id,
    task: "TASK-api",
    attempt: 1,
  });
  assert.match(text, /^\d{5}\n.*\n100000\nred\n$/s);
  assert.match(repo.read(file), /^1\n2\n/);
});

test("an answer to a question that has been replaced is refused", async (t) => {
  const repo = started(t, [work("api")]);
  const { url } = await dashboard(t, repo);
  const question = repo.team("pause", "Keep the table?").question.summary;
  repo.team("resume");
  repo.team("pause", "Drop the table?");
  const { error } = (await call(`${url}resume`, { body: { run: repo.id, question, answer: "Yes" } })).body;
  assert.equal(error.code, "QUESTION_CHANGED");
  assert.match(repo.paste(error), /Drop the table/);
});

test("the dashboard and status --watch follow a shared run that moves on another machine", async (t) => {
  const { repo, server, run } = await shared(t, [work("api")]);
  const [worker, watcher] = [server.clone("worker"), server.clone("watcher")];
  const feed = await listen(t, (await dashboard(t, repo)).url);
  const { output } = keepRunning(t, watcher, "status", "--watch", "--run", run);
  await until(() => output.stdout);
  worker.claim("TASK-api", "--run", run);
  await until(() => feed.latest.view.tasks[0].state === "claimed");
  await until(() => /TASK-api +claimed/.test(output.stdout));
});
