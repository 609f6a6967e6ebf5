import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { requirePerson, type Team } from "../clone/team.ts";
import { asTeamError, hasCode, TeamError } from "../messages/errors.ts";
import { sha256 } from "../protocol/pins.ts";
import { type Feed, openFeed } from "./feed.ts";
import { GoalDialogue } from "./goal-dialogue.ts";
import { htmlDocument } from "./html-document.ts";
import { Operator } from "./operator.ts";
import { READS } from "./reads.ts";
import type { Session } from "./route.ts";
import { WRITES } from "./writes.ts";

const LOOPBACK = "127.0.0.1";
/** Any port, so that an SSH tunnel works. Another name is a web page that has pointed its own at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
const MOST_BODY_BYTES = 1024 * 1024;

const HEADERS = new Map([
  ["Cache-Control", "no-store"],
  ["Content-Security-Policy", "frame-ancestors 'none'"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Referrer-Policy", "same-origin"],
  ["X-Content-Type-Options", "nosniff"],
]);
const STATUS_CODES: Record<string, number> = { BAD_REQUEST: 400, REQUEST_REFUSED: 403, UNEXPECTED: 500 };

type Routes = Record<string, (session: Session, input: never) => Promise<unknown>>;

export interface Dashboard {
  /** It holds the secret. A cookie would not do: browsers send those to every port of a host. */
  url: string;
  /** Also stops the agents that the page started, and saves their work. */
  close(): Promise<void>;
}

export async function serveDashboard(caller: Team, { port = 0 }: { port?: number } = {}): Promise<Dashboard> {
  requirePerson(caller, "ui");
  const stop = new AbortController();
  const team = { ...caller, signal: AbortSignal.any([stop.signal, caller.signal ?? []].flat()) };
  const secret = randomBytes(24).toString("base64url");
  const project = basename(team.checkout);
  const page = htmlDocument({ title: project, script: "dashboard", data: { project } });
  const operator = new Operator(team, () => feed.refresh());
  const goals = new GoalDialogue(team, operator, () => feed.refresh());
  const feed: Feed = await openFeed(team, (run) => ({ job: operator.jobOf(run), drafting: goals.drafting }));

  /** What a request asks for, if it comes from the page. */
  function admit(request: IncomingMessage): { name: string; parameters: Record<string, string> } | undefined {
    const [, given = "", name = "", query = ""] = /^\/([^/?]*)\/([^?]*)\??(.*)$/.exec(request.url ?? "") ?? [];
    if (!isOwn(request) || !timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)))) return undefined;
    return { name, parameters: Object.fromEntries(new URLSearchParams(query)) };
  }

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const admitted = admit(request);
    if (!admitted) throw new TeamError("REQUEST_REFUSED", {});
    const { name, parameters } = admitted;
    const isRead = request.method === "GET";
    if (isRead && name === "") return send(response, 200, "text/html", page);
    const routes: Routes = isRead ? READS : request.method === "POST" ? WRITES : {};
    const handle = Object.hasOwn(routes, name) && routes[name];
    if (!handle) throw new TeamError("BAD_REQUEST", {});
    const reply = await handle({ team, operator, goals }, (isRead ? parameters : await bodyOf(request)) as never);
    send(response, 200, "application/json", JSON.stringify(reply ?? {}));
  }

  const server = createServer((request, response) => {
    respond(request, response.setHeaders(HEADERS)).catch((cause) => {
      const error = asTeamError(cause);
      const status = STATUS_CODES[error.code] ?? 409;
      if (request.headers.accept?.includes("text/html"))
        send(response, status, "text/plain", `${error.message}\n${error.action}\n`);
      else send(response, status, "application/json", JSON.stringify({ error }));
    });
  });
  // Not an event stream: a browser gives a host six connections, and six tabs would leave none for an answer.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1 });
  server.on("upgrade", (request, socket, head) => {
    const admitted = admit(request);
    if (admitted?.name === "events")
      sockets.handleUpgrade(request, socket, head, (opened) =>
        feed.listen(opened, admitted.parameters.run || undefined),
      );
    else socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (cause) {
    await feed.close();
    throw hasCode(cause, "EADDRINUSE", "EACCES") ? new TeamError("PORT_UNAVAILABLE", { port }, { cause }) : cause;
  }
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${secret}/`,
    async close() {
      server.close().closeAllConnections();
      stop.abort();
      await goals.discard();
      await operator.ended();
      await feed.close();
    },
  };
}

/** A browser names the origin of every write, and of every read that another site's script makes. */
function isOwn({ method, headers: { host = "", origin } }: IncomingMessage): boolean {
  return OWN_HOST.test(host) && (origin === undefined ? method === "GET" : origin === `http://${host}`);
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const fits = Number(request.headers["content-length"]) <= MOST_BODY_BYTES;
  // Anything else fails its route's schema.
  return fits ? json(request).catch(() => undefined) : undefined;
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(body);
}
