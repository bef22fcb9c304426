// Shows pushes, and a plain page when the server can't be reached. It keeps no copy of the site, so none goes stale.
// optional: api.ServiceWorkerRegistration.showNotification, as a browser without it gets no pushes.

const OFFLINE_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Offline · Farside</title>
<main style="max-width: 30rem; margin: 20vh auto 0; padding: 1rem; font: 1rem/1.45 system-ui, sans-serif">
  <h1 style="line-height: 1.2">Farside can't be reached</h1>
  <p>Check that you are online. If this server is at a club, join the club's Wi-Fi.</p>
  <p>Your matches are safe on the server, but their clocks run on while you are offline.</p>
  <button onclick="location.reload()" style="padding: 0.7rem 1.2rem; font: inherit">Try again</button>
</main>
<script>setInterval(() => fetch("/").then(({ ok }) => ok && location.reload(), () => {}), 2000)</script>`;

const offline = () => new Response(OFFLINE_PAGE, { status: 503, headers: { "Content-Type": "text/html" } });

function read(data) {
  try {
    return data.json() ?? {};
  } catch {
    return {};
  }
}

// Browsers end the subscription of a site whose push shows nothing.
function show({ title = "Farside", body = "Something is waiting for you.", path = "/matches" }) {
  const [icon, badge] = ["/static/icons/192.png", "/static/icons/badge.png"];
  return self.registration.showNotification(title, { body, icon, badge, tag: path, renotify: true, data: { path } });
}

/** A window that is at another table is left there. */
async function open(wanted) {
  const address = new URL(wanted, self.location.origin);
  const path = address.origin === self.location.origin ? address.pathname : "/";
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const places = await Promise.all(windows.map(placeOf));
  const chosen = windows[places.indexOf(path)] ?? windows[places.findIndex((place) => !place.startsWith("/matches/"))];
  if (!chosen) return self.clients.openWindow(path);
  chosen.postMessage({ open: path });
  return chosen.focus();
}

const ANSWER_MS_MAX = 300;

// A client's `url` can be the one that it was loaded at, so it serves only for a page that is too asleep to answer.
function placeOf(client) {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    client.postMessage({}, [port2]);
    setTimeout(() => resolve(new URL(client.url).pathname), ANSWER_MS_MAX);
  });
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("push", (event) => event.waitUntil(show(read(event.data))));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data.path));
});
self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.respondWith(fetch(event.request).catch(offline));
});
