// Posts to the learner's own model. The key stays in this file, where no cell can reach it.
// A cell supplies only the body: the address, the path and the headers are decided here.
/** @import { OwnModel } from "../types/messages.js" */
/** @import { Caller } from "./services.js" */
import { isPlaceholder, withoutKey } from "./hide-key.js";

const PATHS = {
  "openai-chat": "/chat/completions",
  "openai-responses": "/responses",
  anthropic: "/v1/messages",
};
/** @type {RequestInit} */
const ANONYMOUS = { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store" };

/** @type {{ choice: OwnModel, key: string } | undefined} */
let server;

/**
 * Check what the learner typed, and post there from now on. Throws an error that is meant for them.
 * @param {OwnModel} typed
 * @param {string} typedKey If it is empty, a key that was given for this same address is kept.
 */
export function useServer({ api, address, model }, typedKey) {
  const choice = { api, address: checkedAddress(address), model: model.trim() };
  if (!choice.model) throw new Error("Give the model's name, as the server knows it.");
  const key = typedKey.trim() || (holdsKeyFor(choice.address) && server?.key) || "";
  if (!/^[!-~]*$/.test(key)) {
    throw new Error("The key holds a character that no key has. Copy it again.");
  }
  server = { choice, key };
  return choice;
}

/** The learner's own model, if they have chosen one on this page. */
export function chosenServer() {
  return server?.choice;
}

export function forgetServer() {
  server = undefined;
}

/** @param {string} address */
export function holdsKeyFor(address) {
  return server?.choice.address === address && server.key !== "";
}

/**
 * A successful answer goes to Python in pieces. A refusal is returned, with its status.
 * @param {string} body
 * @param {Caller} caller
 */
export async function post(body, { signal, send, show }) {
  if (!server) throw failure("no model", "is no longer the one that is chosen under Model.");
  const { choice, key } = server;
  show({ activity: { label: `Waiting for ${choice.model}…` } });
  try {
    const response = await request(choice, key, String(body), signal);
    const { ok, status } = response;
    // Servers quote a part of a key that they reject, and only a whole key can be hidden.
    if (status === 401) return { status, text: "status 401" };
    // Hiding a placeholder would garble a good reply.
    const keyToHide = ok && isPlaceholder(key) ? "" : key;
    let refusal = "";
    for await (const lines of wholeLines(response)) {
      if (ok) send(withoutKey(lines, keyToHide));
      else refusal += withoutKey(lines, keyToHide);
    }
    return ok ? undefined : { status, text: refusal };
  } finally {
    show({ activity: null });
  }
}

/**
 * @param {OwnModel} choice
 * @param {string} key
 * @param {string} body
 * @param {AbortSignal} signal
 */
async function request({ api, address }, key, body, signal) {
  const url = address + PATHS[api];
  const options = { ...ANONYMOUS, method: "POST", headers: headersFor(api, key), body, signal };
  let response;
  try {
    response = await fetch(url, { ...options, redirect: "manual" });
  } catch {
    throw await whyUnreachable(url, signal);
  }
  if (response.type !== "opaqueredirect") return response;
  const advice = "The page follows none, so that a key goes nowhere else. Check the address.";
  throw failure("redirect", `answered with a redirect. ${advice}`);
}

/**
 * @param {OwnModel["api"]} api
 * @param {string} key
 */
function headersFor(api, key) {
  const headers = new Headers({ "content-type": "application/json" });
  if (api === "anthropic") {
    headers.set("anthropic-version", "2023-06-01");
    headers.set("anthropic-dangerous-direct-browser-access", "true");
    if (key) headers.set("x-api-key", key);
  } else if (key) {
    headers.set("authorization", `Bearer ${key}`);
  }
  return headers;
}

/**
 * A browser does not say why a request failed. One that asks to read nothing needs no permission,
 * so if that gets through, the server is there.
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function whyUnreachable(url, signal) {
  const ifStopped = "Start it, or check the address.";
  const ifRefusing =
    `does not allow requests from ${location.origin} (CORS). For Ollama, add that to ` +
    "OLLAMA_ORIGINS and restart it. In LM Studio, turn on Enable CORS. If hosted, check the key.";
  // `toolcourse serve` isolates its pages, so that the model gets threads. They cannot ask this.
  if (crossOriginIsolated) {
    const both = `It may be down. ${ifStopped} If it is running, it ${ifRefusing}`;
    return failure("no answer", `gave no answer that this page may read. ${both}`);
  }
  try {
    await fetch(url, { ...ANONYMOUS, method: "HEAD", mode: "no-cors", signal });
  } catch {
    const ifBlocked = "Your browser may also need your permission to reach a local server.";
    return failure("no connection", `did not answer. ${ifStopped} ${ifBlocked}`);
  }
  return failure("no answer", `is running, but it seems that it ${ifRefusing}`);
}

/**
 * The body as it arrives, cut only at line ends, so that a key is never split between two pieces.
 * @param {Response} response
 */
async function* wholeLines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let held = "";
  while (reader) {
    const { done, value } = await reader.read().catch(() => {
      throw failure("connection lost", "closed the connection before it had answered.");
    });
    if (done) break;
    held += value;
    const end = held.lastIndexOf("\n") + 1;
    if (end > 0) yield held.slice(0, end);
    held = held.slice(end);
  }
  if (held) yield held;
}

/** @param {string} typed */
function checkedAddress(typed) {
  const url = URL.canParse(typed.trim()) ? new URL(typed.trim()) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Error("The address must begin with http:// or https://.");
  }
  // Cells can read the address, so it must hold no secret.
  if (url.username || url.password || url.search || url.hash) {
    throw new Error("The address cannot hold a password, a ? or a #. A key goes in its own field.");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/**
 * @param {string} kind
 * @param {string} problem The rest of a sentence that begins "The server".
 */
function failure(kind, problem) {
  return Object.assign(new Error(problem), { kind });
}
