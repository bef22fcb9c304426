// Keeps up with whether this browser's token still works, and says so above every page when it doesn't.

import { html, nothing, render } from "../vendor/lit-html.js";
import { stream } from "./api.js";
import { restoredToken, saveToken } from "./cookie.js";
import { adopt, askForReadyChecks, become, identity, me } from "./me.js";
import { takeNames } from "./names.js";
import { go, reopen } from "./router.js";
import { keep, kept } from "./storage.js";

const READY_CHECKS_RENEW_MS = 20 * 60_000;

const place = Object.assign(document.createElement("div"), { id: "session" });
let bannedToken = "";
let offers = null;
let watching = new AbortController();

function signIn() {
  const here = location.pathname + location.search;
  if (location.pathname !== "/sign-in") go(`/sign-in?next=${encodeURIComponent(here)}`);
}

function dismiss() {
  keep("signed-out", null);
  draw();
}

function signOut() {
  become(null);
  go("/");
}

const signedOut = ({ name }) => html`<div class="notice stack" role="alert">
  <p>
    <strong>You were signed out.</strong> This browser is no longer <bdi>${name}</bdi>. That happens when the password
    is changed, a new sign-in link is made, or the device is signed out from another.
  </p>
  <p class="small">With no account, open your latest sign-in link, or ask your event's director for a new one.</p>
  <div class="row">
    <button class="primary" @click=${signIn}>Sign in again</button><button @click=${dismiss}>Stay signed out</button>
  </div>
</div>`;

const banned = () => html`<div class="notice stack" role="status">
  <p>
    <strong><bdi>${me().name}</bdi> is banned from this server.</strong> If you sign out you can still watch, but a guest
    can't sign back in.
  </p>
  <p><button @click=${signOut}>Sign out</button></p>
</div>`;

function draw() {
  const was = kept("signed-out");
  const notice = me() ? me().token === bannedToken && banned() : was && signedOut(was);
  render(notice || nothing, place);
}

/** Gives whether the refusal is the end of the token. */
function takeRefusal({ code }, player) {
  if (!player || !["unauthenticated", "forbidden"].includes(code)) return false;
  if (code === "forbidden") bannedToken = player.token;
  else if (me()?.token === player.token) {
    become(null);
    keep("signed-out", { name: player.name });
  } else identity.dispatchEvent(new Event("change")); // Another tab has signed in or out.
  draw();
  return true;
}

function takeOffers({ matches }) {
  if (matches.length) offers ??= import("../lobby/offers.js");
  offers?.then(
    ({ showOffers }) => showOffers(matches),
    () => (offers = null),
  );
}

// The server ends a stream as soon as its token is revoked or banned, so an idle page hears of that too.
function watch() {
  watching.abort();
  watching = new AbortController();
  const player = me();
  draw();
  saveToken(player?.token);
  if (player?.token === bannedToken) return;
  askForReadyChecks();
  stream("WatchNames", {}, (names) => takeNames(names), { signal: watching.signal }).catch(
    (refusal) => takeRefusal(refusal, player) && reopen(),
  );
  if (player) stream("WatchOffers", {}, takeOffers, { signal: watching.signal }).catch(() => {});
}

/** Before the first page: a token that the server no longer knows would have its every call refused. */
export async function recognise() {
  document.getElementById("page").before(place);
  const player = me();
  const token = player?.token ?? (await restoredToken());
  if (token) await adopt(token).catch((refusal) => takeRefusal(refusal, player));
  setInterval(askForReadyChecks, READY_CHECKS_RENEW_MS);
  // A phone's timers stop while it sleeps.
  document.addEventListener("visibilitychange", () => document.hidden || askForReadyChecks());
  identity.addEventListener("change", watch);
  watch();
}
