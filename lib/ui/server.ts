import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { requirePerson, type Team } from "../clone/team.ts";
import { asTeamError, hasCode, TeamError } from "../messages/errors.ts";
import { sha256 } from "../protocol/pins.ts";
import { openFeed } from "./feed.ts";
import { htmlDocument } from "./html-document.ts";
import { READS, WRITES } from "./routes.ts";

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

type Routes = Record<string, (team: Team, input: never) => Promise<unknown>>;

export interface Dashboard {
  /** It holds the secret. A cookie would not do: browsers send those to every port of a host. */
  url: string;
  close(): Promise<void>;
}

export async function serveDashboard(team: Team, { port = 0 }: { port?: number } = {}): Promise<Dashboard> {
  requirePerson(team, "ui");
  const secret = randomBytes(24).toString("base64url");
  const project = basename(team.checkout);
  const page = htmlDocument({ title: project, script: "dashboard", data: { project } });
  const feed = await openFeed(team);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, given = "", name = "", query = ""] = /^\/([^/?]*)\/([^?]*)\??(.*)$/.exec(request.url ?? "") ?? [];
    if (!isOwn(request) || !timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret))))
      throw new TeamError("REQUEST_REFUSED", {});
    const parameters = Object.fromEntries(new URLSearchParams(query));
    const isRead = request.method === "GET";
    if (isRead && name === "") return send(response, 200, "text/html", page);
    if (isRead && name === "events") return feed.listen(response, parameters.run || undefined);
    const routes: Routes = isRead ? READS : request.method === "POST" ? WRITES : {};
    const handle = Object.hasOwn(routes, name) && routes[name];
    if (!handle) throw new TeamError("BAD_REQUEST", {});
    const reply = await handle(team, (isRead ? parameters : await bodyOf(request)) as never);
    send(response, 200, "application/json", JSON.stringify(reply));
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
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (cause) {
    await feed.close();
    throw hasCode(cause, "EADDRINUSE", "EACCES") ? new TeamError("PORT_UNAVAILABLE", { port }, { cause }) : cause;
  }
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${secret}/`,
    close() {
      server.close().closeAllConnections();
      return feed.close();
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
