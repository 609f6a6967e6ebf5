// The link's guards hold for every route, also one that is added later.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { WebSocket } from "ws";
import { dashboard, inChromium, shows } from "../support/dashboard.js";
import { atGate, gate, started, work } from "../support/sandbox.js";

const { READS, WRITES } = Object.assign(
  {},
  await tsImport("../../lib/ui/reads.ts", import.meta.url),
  await tsImport("../../lib/ui/writes.ts", import.meta.url),
);

async function errorOf(method, address, headers) {
  const sent = request(address, { method, headers, agent: false });
  const [response] = await once(sent.end(method === "POST" ? "{}" : undefined), "response");
  return (await json(response)).error?.code;
}

test("every route and the socket need the secret, the host and the origin", async (t) => {
  const { url } = await dashboard(t, atGate(t));
  const { origin, port } = new URL(url);
  const renamed = `example.test:${port}`;
  const strangers = {
    "no secret": [`${origin}/`, { origin }],
    "a wrong secret": [`${origin}/${"x".repeat(32)}/`, { origin }],
    "another site": [url, { origin: "http://example.test" }],
    "another port": [url, { origin: "http://127.0.0.1" }],
    "a file or a sandboxed frame": [url, { origin: "null" }],
    "a site whose name points here": [url, { host: renamed, origin: `http://${renamed}` }],
  };
  for (const [method, routes] of Object.entries({ GET: READS, POST: WRITES })) {
    assert.ok(Object.keys(routes).length > 10);
    for (const name of Object.keys(routes)) {
      for (const [who, [base, headers]] of Object.entries(strangers))
        assert.equal(await errorOf(method, base + name, headers), "REQUEST_REFUSED", `${name}: ${who}`);
      assert.notEqual(await errorOf(method, url + name, { origin }), "REQUEST_REFUSED", name);
    }
  }
  for (const name of Object.keys(WRITES)) {
    assert.equal(await errorOf("POST", url + name, {}), "REQUEST_REFUSED", `${name} without an origin`);
    // A link or an image sends a GET with no origin.
    if (!(name in READS)) assert.equal(await errorOf("GET", url + name, {}), "BAD_REQUEST", name);
  }

  for (const [who, [base, headers]] of Object.entries(strangers))
    await assert.rejects(once(new WebSocket(`${base}events`, { headers }), "open"), /response: 403/, who);
  const socket = new WebSocket(`${url}events`, { origin });
  await once(socket, "message");
  socket.send('{"approve":"TASK-ship"}');
  assert.equal((await once(socket, "close"))[0], 1009, "the socket takes no orders");
});

test("an image in a change runs no script and loads nothing", async (t) => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="5" onload="top.ran=1">
    <script>top.ran=1</script><image href="loaded" onerror="top.ran=1"/></svg>`;
  const repo = started(t, [work("api"), gate("ship", ["api"])]);
  repo.deliver("TASK-api", { "api/a.svg": svg, "api/b.png": "<html><script>top.ran=1</script></html>" });
  // Without its policy, so that the preview itself is tested.
  const page = await (await inChromium(t)).open(t, repo, "", { bypassCSP: true });
  const replies = [];
  page.on("response", (reply) => reply.url().startsWith("http") && replies.push(reply));
  await page.getByRole("link", { name: "Review and answer" }).click();
  await shows(page, "After · 7 × 5");
  await page.waitForFunction(() => [...document.images].filter(({ complete }) => complete).length === 2);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await page.locator("#root :is(script, iframe, object, embed, image)").count(), 0);
  assert.equal(replies.filter((reply) => reply.url().includes("/bytes?")).length, 2);
  for (const reply of replies) {
    const { "content-type": type, "x-content-type-options": sniffing } = reply.headers();
    assert.deepEqual(
      [reply.status(), type, sniffing],
      [200, "application/json; charset=utf-8", "nosniff"],
      reply.url(),
    );
  }
});
