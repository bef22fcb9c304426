// What the reader must hear on any page: that their clock is running, or that they have lost their place in a queue.

import { html, nothing, render } from "../vendor/lit-html.js";
import { call } from "./api.js";
import { games } from "./games.js";
import { identity, me } from "./me.js";

const LOOK_EVERY_MS = 4_000;
// Most open pages have no other match in play, and a hall has hundreds of them.
const IDLE_LOOK_EVERY_MS = 30_000;

const place = Object.assign(document.createElement("div"), { id: "reminders", className: "no-print" });
let timed = null;
let left = null;
let looking = false;
let restsUntil = 0;

const addressOf = ({ match_id }) => `/matches/${match_id}`;
const isOpen = (match) => addressOf(match) === location.pathname;
const days = ({ clock }) => clock?.days_per_move ?? 0;
const hasClock = ({ clock }) => Boolean(clock?.per_move_s || clock?.days_per_move || clock?.bank_s);

// A game's table has room only for the short words, and none for a clock that counts in days.
const clockReminder = (match) => html`<a class=${days(match) ? "slow" : ""} href=${addressOf(match)}>
  <span class="in-full">Your clock is running. <u>Go to the match</u></span>
  <span class="in-short">Your clock runs in another match</span>
</a>`;

const queueReminder = ({ address }) => html`<a href=${address}>
  <span class="in-full">You have left the queue. <u>Go back</u></span>
  <span class="in-short">You left the queue</span>
</a>`;

function draw() {
  if (left?.toldAt !== location.pathname) left = null;
  render([left ? queueReminder(left) : nothing, timed && !isOpen(timed) ? clockReminder(timed) : nothing], place);
}

/** A list doesn't say that a director has paused a match, or that the reader has left one in real time. */
async function stillRuns({ match_id, event_id, your_move }) {
  if (your_move && !event_id) return true;
  const { paused, resigned, seat } = await call("GetFrame", { match_id }, { repeat: false });
  return !paused && !resigned.includes(seat);
}

/** The most pressing match whose time runs without the reader, or null. */
async function findTimed() {
  const { matches } = await call("ListMatches", { mine: true }, { repeat: false });
  const others = matches.filter((each) => each.status === "running" && each.seat !== null && !isOpen(each));
  restsUntil = others.length ? 0 : performance.now() + IDLE_LOOK_EVERY_MS;
  const realTime = others.length ? (await games()).filter((game) => game.real_time).map(({ id }) => id) : [];
  const found = others.filter((each) => (each.your_move && hasClock(each)) || realTime.includes(each.game));
  for (const match of found.sort((a, b) => days(a) - days(b))) if (await stillRuns(match)) return match;
  return null;
}

/** The router calls it for each page. */
export async function remind() {
  draw();
  if (looking || document.hidden) return;
  looking = true;
  timed = me() ? await findTimed().catch(() => null) : null;
  looking = false;
  draw();
}

/** Says so on the page that is open now. `address` is the ticket's page. */
export function tellLeftQueue(address) {
  if (address !== location.pathname) left = { address, toldAt: location.pathname };
  draw();
}

place.setAttribute("aria-live", "polite");
document.getElementById("page").before(place);
setInterval(() => performance.now() < restsUntil || remind(), LOOK_EVERY_MS);
document.addEventListener("visibilitychange", remind);
identity.addEventListener("change", remind);
