// Serves the built site on loopback, from a sub-path, as a plain file server would.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const DIST = join(import.meta.dirname, "../../dist");
const SUB_PATH = "/some/sub-path/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };

/** `sent` maps each file that was fetched to its contents. */
export async function serve() {
  const sent = new Map();
  const server = createServer(async (request, response) => {
    const file = request.url.startsWith(SUB_PATH) ? request.url.slice(SUB_PATH.length) || "index.html" : "missing";
    const body = await readFile(join(DIST, file)).catch(() => null);
    if (body) sent.set(file, body);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { home: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, sent, close: () => server.close() };
}
