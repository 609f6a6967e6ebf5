// An npm registry on loopback, with the few packages that the projects use.
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { lend } from "./toolchains.js";

const VERSION = "1.0.0";
const PUBLISHED = "2020-01-01T00:00:00.000Z";
const PACKAGES = {
  "title-words": "module.exports = (text) => text.replace(/\\b\\w/g, (letter) => letter.toUpperCase());\n",
  "url-slug": 'module.exports = (text) => text.toLowerCase().match(/\\w+/g).join("-");\n',
};

/** Starts the registry, and names it in the user's ~/.npmrc, which pnpm and Bun read too. Returns its address. */
export async function withRegistry(t, folder) {
  lend(folder, "tar", "gzip");
  const routes = new Map();
  const server = createServer(({ url }, response) => {
    const type = url.endsWith(".tgz") ? "application/octet-stream" : "application/json";
    response.writeHead(routes.has(url) ? 200 : 404, { "content-type": type }).end(routes.get(url) ?? "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;

  for (const [name, source] of Object.entries(PACKAGES)) {
    const manifest = { name, version: VERSION };
    const packing = folder.at(`../registry/${name}`);
    packing.write({ "package/package.json": JSON.stringify(manifest), "package/index.js": source });
    packing.sh("tar czf package.tgz package");
    const archive = readFileSync(packing.path("package.tgz"));
    const path = `/${name}/-/${name}-${VERSION}.tgz`;
    const dist = { tarball: url + path, integrity: `sha512-${hash("sha512", archive, "base64")}` };
    routes.set(path, archive);
    routes.set(
      `/${name}`,
      JSON.stringify({
        name,
        "dist-tags": { latest: VERSION },
        time: { [VERSION]: PUBLISHED },
        versions: { [VERSION]: { ...manifest, dist } },
      }),
    );
  }
  folder.at(folder.env.HOME).write({ ".npmrc": `registry=${url}/\n` });
  return url;
}
