// Tells the reader, on any page, of a challenge to them, and of what became of their own challenges and open tables.

import { clockInWords } from "../setup/clocks.js";
import { call } from "../shell/api.js";
import { games } from "../shell/games.js";
import { identity, me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { keep, kept } from "../shell/storage.js";
import { Action, addStyles } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";

const SEEN_KEPT_MAX = 40;

const place = Object.assign(document.createElement("aside"), { id: "offers", className: "no-print" });
const styled = addStyles(new URL("../styles/offers.css", import.meta.url).pathname);
let [offers, hosted] = [[], []];

const addressOf = ({ match_id }) => `/matches/${match_id}`;
const markOf = ({ match_id, status }) => `${match_id} ${status}`;
const seen = () => kept("offers-seen") ?? [];

function noteSeen(match) {
  if (!seen().includes(markOf(match))) keep("offers-seen", [...seen(), markOf(match)].slice(-SEEN_KEPT_MAX));
}

function isNews(match) {
  if (seen().includes(markOf(match))) return false;
  if (match.status === "waiting") return match.challenge && match.seat === null;
  return match.seat !== null && match.cancellation?.by?.player_id !== me()?.player_id;
}

const answer = new Action(async (match, accepts) => {
  if (!accepts) return call("CancelMatch", { match_id: match.match_id });
  await call("JoinMatch", { invitation: match.invitation });
  go(addressOf(match));
}, draw);

function dismiss(match) {
  noteSeen(match);
  draw();
}

function challenge(match, game) {
  const { name } = match.players.find(({ player_id }) => player_id === match.maker_id);
  const terms = [
    game.real_time ? "Real time" : clockInWords(match.clock),
    match.options_title,
    match.private && "private",
  ];
  return html`<p>
      <b><bdi>${name}</bdi> challenges you to ${game.title}.</b>
      <small>${terms.filter(Boolean).join(" · ")} · <a href=${addressOf(match)}>Details</a></small>
    </p>
    <div class="row">
      <button class="primary" ?disabled=${answer.busy} @click=${() => answer.run(match, true)}>Accept</button>
      <button ?disabled=${answer.busy} @click=${() => answer.run(match, false)}>Decline</button>
      <button class="quiet" @click=${() => dismiss(match)}>Later</button>
    </div>
    ${answer.refusal}`;
}

function outcome(match, game) {
  const words = match.cancellation
    ? html`${game.title}: <bdi>${match.cancellation.message}</bdi>`
    : `Your ${game.title} table is ready.`;
  return html`<p><b>${words}</b></p>
    <div class="row">
      ${match.cancellation ? nothing : html`<a class="button primary" href=${addressOf(match)}>Go to the match</a>`}
      <button class="quiet" @click=${() => dismiss(match)}>Dismiss</button>
    </div>`;
}

/** One at a time: a match that has begun, or else the oldest, so that a new one never takes another's buttons. */
function draw() {
  for (const match of offers) if (addressOf(match) === location.pathname) noteSeen(match);
  const news = offers.filter(isNews).reverse();
  const match = news.find(({ status }) => status === "running") ?? news[0];
  const game = hosted.find(({ id }) => id === match?.game);
  render(
    game
      ? html`<div class="card" role="alert">${(match.status === "waiting" ? challenge : outcome)(match, game)}</div>`
      : nothing,
    place,
  );
}

/** For the challenge form, which says how long to wait before it is filled in. */
function noteDeclines() {
  const own = me()?.player_id;
  for (const { challenge, maker_id, cancellation } of offers) {
    if (!challenge || maker_id !== own || cancellation?.cause !== "declined") continue;
    const earlier = Object.entries(kept("declines") ?? {}).slice(-SEEN_KEPT_MAX);
    keep("declines", { ...Object.fromEntries(earlier), [`${own} ${cancellation.by.player_id}`]: cancellation.at_ms });
  }
}

export async function showOffers(latest) {
  offers = latest;
  noteDeclines();
  [hosted] = await Promise.all([games(), styled]);
  draw();
}

place.setAttribute("aria-label", "Challenges and open tables");
document.getElementById("page").before(place);
addEventListener("page-opened", draw);
identity.addEventListener("change", () => me() || showOffers([]));
