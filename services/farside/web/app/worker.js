// What makes the site an app: its service worker, and the browser's offer to install it.
// optional: api.trustedTypes, as a browser without them takes a plain address.

import { go } from "../shell/router.js";

const ADDRESS = "/service-worker.js";

/** Chromium's `beforeinstallprompt` event, once it has come. It fires "change" then. */
export const installing = Object.assign(new EventTarget(), { offer: null });

function register() {
  // Plain HTTP withholds it, and so do some private windows.
  if (!navigator.serviceWorker) return null;
  navigator.serviceWorker.onmessage = ({ data, ports }) => {
    if (!data.open) ports[0].postMessage(location.pathname);
    else if (data.open !== location.pathname) go(data.open);
  };
  const policy = window.trustedTypes?.createPolicy("service-worker", { createScriptURL: () => ADDRESS });
  return navigator.serviceWorker.register(policy?.createScriptURL("") ?? ADDRESS).then(
    () => navigator.serviceWorker.ready,
    () => null,
  );
}

/** The worker's registration, or null where there can be none. */
export const registration = Promise.resolve(register());

addEventListener("beforeinstallprompt", (event) => {
  // The browser's own bar would cover a table.
  event.preventDefault();
  installing.offer = event;
  installing.dispatchEvent(new Event("change"));
});
