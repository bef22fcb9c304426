// What the reader must hear on any page: that their clock is running, or that they have lost their place in a queue.

import { html, nothing, render } from "../vendor/lit-html.js";
import { call, stream } from "./api.js";
import { games } from "./games.js";
import { identity, me, ownMatches } from "./me.js";
import { kept } from "./storage.js";

const LOOK_EVERY_MS = 4_000;
const SLOW_LOOK_EVERY_MS = 30_000;
// These list the reader's matches themselves, and pass them on.
const LISTING_PAGES = ["/", "/matches"];

const place = Object.assign(document.createElement("div"), { id: "reminders", className: "no-print" });
let timed = null;
let left = null;
let looks = 0;
let timer = 0;
let hints = null;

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

/** The most pressing match whose time runs without the reader, or null, and how soon that could change. */
async function findTimed(matches) {
  const mine = matches.filter((each) => each.seat !== null && !isOpen(each));
  const others = mine.filter((each) => each.status === "running");
  const realTime = others.length ? (await games()).filter((game) => game.real_time).map(({ id }) => id) : [];
  const clocked = others.filter((each) => hasClock(each) || realTime.includes(each.game));
  // With no clock that could start, nothing is asked until the server hints at a new match.
  const isQuick = clocked.some((each) => !days(each));
  const againMs = isQuick ? LOOK_EVERY_MS : (clocked.length || others.length < mine.length) && SLOW_LOOK_EVERY_MS;
  const found = clocked.filter((each) => each.your_move || realTime.includes(each.game));
  for (const match of found.sort((a, b) => days(a) - days(b))) if (await stillRuns(match)) return [match, againMs];
  return [null, againMs];
}

async function look(listing) {
  const number = ++looks;
  clearTimeout(timer);
  const [found, againMs] = await listing.then(findTimed).catch(() => [null, SLOW_LOOK_EVERY_MS]);
  if (number !== looks) return;
  timed = found;
  if (againMs) timer = setTimeout(remind, againMs);
  draw();
}

function ask() {
  if (!me()) look(Promise.resolve([]));
  else if (!document.hidden && !LISTING_PAGES.includes(location.pathname))
    look(call("ListMatches", { mine: true }, { repeat: false }).then(({ matches }) => matches));
}

function hear({ entered_ms }) {
  if (entered_ms > (kept(`entered.${me()?.player_id}`) ?? 0))
    import("../account/entries.js").then((entries) => entries.tellOfEntries(entered_ms)).catch(() => {});
  ask();
}

/** The first hint comes at once. */
function listen() {
  hints?.abort();
  hints = new AbortController();
  if (me()) stream("WatchHints", {}, hear, { signal: hints.signal }).catch(() => {});
  else ask();
}

/** The router calls it for each page. */
export function remind() {
  draw();
  if (hints) ask();
  else listen();
}

/** Says so on the page that is open now. `address` is the ticket's page. */
export function tellLeftQueue(address) {
  if (address !== location.pathname) left = { address, toldAt: location.pathname };
  draw();
}

place.setAttribute("aria-live", "polite");
document.getElementById("page").before(place);
ownMatches.addEventListener("listed", ({ detail }) => look(Promise.resolve(detail)));
document.addEventListener("visibilitychange", remind);
identity.addEventListener("change", listen);
