// Downloads for the worker.
import { runtime } from "./course.js";

const plainFetch = fetch;
export const runtimeUrl = (name) => new URL(`../${runtime}/${name}`, import.meta.url).href;

// The HTTP cache may drop a file this large, and some hosts renew every file at each publication.
const shelf = (async () => {
  const cache = await caches.open(`toolcourse:${new URL("..", import.meta.url).pathname}`);
  for (const { url } of await cache.keys()) if (!url.startsWith(runtimeUrl(""))) cache.delete(url);
  return cache;
})().catch(() => null);

/** A good response, or an error. The runtime's files are downloaded only once. */
export async function fetchKept(url) {
  const cache = String(url).startsWith(runtimeUrl("")) ? await shelf : null;
  const kept = await cache?.match(url).catch(() => null);
  if (kept) return kept;
  const response = await plainFetch(url);
  if (!response.ok) throw new Error(`${response.status} for ${url}`);
  cache?.put(url, response.clone()).catch(() => {});
  return response;
}

/** Python's imports cannot wait for a promise, so this download has to block. */
export function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${request.status} for ${url}`);
  return request.response;
}
