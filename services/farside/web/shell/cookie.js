// The server keeps a copy of this browser's token in a cookie, which outlasts Safari's purge of storage.

import { keep, kept } from "./storage.js";

const RETRY_MS = 1_000;

let saved;
let saving = Promise.resolve();

// Under the site's own referrer policy, some browsers would leave out the origin that the server checks.
const ask = (what, headers = {}) =>
  fetch(`/v1/session/${what}`, { method: "POST", headers, referrerPolicy: "strict-origin", keepalive: true });

/** The token from before the storage was erased, if it was. It waits out an outage, or a new guest would replace it. */
export async function restoredToken() {
  while (kept("cookie") === null) {
    const response = await ask("restore").catch(() => null);
    if (response && response.status < 500 && response.status !== 429) {
      const token = response.ok ? (await response.json()).token : "";
      if (!token) keep("cookie", false);
      return token;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  return "";
}

/** Renews the cookie once a visit, and follows the token. If erasing it fails, the next visit tries again. */
export function saveToken(token = "") {
  if (token === saved || !(token || kept("cookie"))) return;
  saved = token;
  keep("cookie", true);
  saving = saving.then(async () => {
    const response = await ask("keep", token ? { Authorization: `Bearer ${token}` } : {}).catch(() => null);
    if (!response?.ok) saved = undefined;
    else if (saved === "") keep("cookie", false);
  });
}
