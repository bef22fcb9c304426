// The public API, over one socket. Calls wait out an outage, and streams resume after it.

import { LARGE, REPEATABLE, WITH_REQUEST_ID } from "./calls.js";
import { Socket } from "./socket.js";
import { kept } from "./storage.js";

const REQUEST_BYTES_MAX = 63 * 1024;
const RETRY_MS_MAX = 2_000;
const NOTICE_AFTER_MS = 400;

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Fires "change" when `away` or `cut` does. It is `cut` if the server isn't heard at all. `changed` is when. `fault` is the archive's, if that is all. */
export const connection = Object.assign(new EventTarget(), { away: false, cut: false, changed: 0, fault: "" });

/** The ids of the players that answers have named. The router empties it for each page. */
export const mentioned = new Set();

const requests = new Map();
let lastId = 0;
let lost = false;

const socket = new Socket({
  opened() {
    lost = false;
    for (const request of [...requests.values()]) send(request);
    report();
  },
  doubted() {
    lost = true;
    report();
  },
  lost() {
    lost = true;
    for (const request of [...requests.values()]) {
      clearTimeout(request.timer);
      if (request.sent && !request.repeat) {
        const doubt = "The connection dropped before the answer came. Check whether it worked, then try again.";
        settle(request).reject(new Refusal("unavailable", doubt));
      }
    }
    setTimeout(report, NOTICE_AFTER_MS);
  },
  heard(message, text) {
    const request = requests.get(message.id);
    lost = false;
    if (!request) return connection.cut && report();
    const code = message.error?.code;
    if (code === "slow_down" || (code === "unavailable" && request.repeat)) {
      request.fault = /^The archive/.test(message.error.message) && message.error.message;
      request.timer = setTimeout(() => send(request), Math.min(RETRY_MS_MAX, 100 * 2 ** request.failures++));
    } else if (message.error) {
      settle(request).reject(new Refusal(message.error.code, message.error.message));
    } else if ("item" in message) {
      request.failures = 0;
      request.onItem(message.item, text);
    } else settle(request).resolve(message.ok);
    for (const [id] of text.matchAll(/\bp[0-9a-f]{16}\b/g)) mentioned.add(id);
    report();
  },
});

/** Finds out soon, rather than in its own time, whether the connection is dead. */
export const checkConnection = () => socket.probe();

function report() {
  const failing = [...requests.values()].filter((request) => request.failures > 2);
  const away = lost || failing.length > 0;
  const fault = (!lost && failing.every((request) => request.fault) && failing[0]?.fault) || "";
  if (away === connection.away && lost === connection.cut && fault === connection.fault) return;
  Object.assign(connection, { away, fault, cut: lost, changed: performance.now() });
  connection.dispatchEvent(new Event("change"));
}

function send(request) {
  requests.delete(request.id);
  requests.set((request.id = ++lastId), request);
  const { id, name, body, token } = request;
  request.sent = socket.send({ id, call: name, body: typeof body === "function" ? body() : body, token });
}

function settle(request) {
  clearTimeout(request.timer);
  requests.delete(request.id);
  request.signal?.removeEventListener("abort", request.abort);
  return request;
}

function begin(name, body, { signal, token = kept("me")?.token, repeat }, onItem) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return;
    // The gateway closes a socket that sends too much, and the call would be sent again for ever.
    if (new Blob([JSON.stringify(body) ?? ""]).size > REQUEST_BYTES_MAX) {
      throw new Refusal("too_large", `That is too much to send: the most is ${REQUEST_BYTES_MAX / 1024} KB.`);
    }
    const request = { name, body, token: token || null, repeat, signal, onItem, resolve, reject, failures: 0 };
    request.abort = () => {
      settle(request);
      if (onItem) socket.send({ id: request.id, call: "Cancel" });
      report();
    };
    signal?.addEventListener("abort", request.abort);
    send(request);
  });
}

/**
 * The answer, or a Refusal. Once `signal` aborts it never settles, so a page that was left just stops.
 * Its proto says whether it is sent again after an outage. With `repeat: false`, it never is.
 */
export function call(name, body = {}, { repeat = true, ...options } = {}) {
  if (WITH_REQUEST_ID.includes(name)) body = { ...body, request_id: body.request_id || requestId() };
  else repeat &&= REPEATABLE.includes(name);
  return begin(name, body, { repeat, ...options });
}

/** For what may be archived. It doesn't wait out an outage, and then answers with only a `fault`, so that the rest of the page shows. */
export const callArchived = (name, body, options) =>
  call(name, body, { ...options, repeat: false }).catch((error) => (error.code === "unavailable" ? { fault: error.message } : Promise.reject(error)));

/** For the few calls that may be larger than a socket takes. It doesn't wait out an outage. */
export async function post(name, body) {
  const path = LARGE[name].replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(body[field]));
  const headers = { Authorization: `Bearer ${kept("me")?.token}`, "Content-Type": "application/json" };
  let response, answer;
  try {
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new Refusal("unavailable", "The server can't be reached just now. Try again.");
  }
  if (!response.ok) throw new Refusal(answer.code, answer.message);
  return answer;
}

/** Settles when the stream ends. `body` may be a function, which is asked again at each resumption. */
export function stream(name, body, onItem, options = {}) {
  return begin(name, body, { repeat: true, ...options }, onItem);
}

/** Not crypto.randomUUID, which plain HTTP withholds. */
export function requestId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}

/** Runs `ask` now and then, until it returns true. Like a call, it never settles once `signal` aborts. */
export async function poll(ask, everyMs, signal) {
  while ((await ask()) !== true) {
    await new Promise((resolve) => setTimeout(() => signal.aborted || resolve(), everyMs * (document.hidden ? 3 : 1)));
  }
}
