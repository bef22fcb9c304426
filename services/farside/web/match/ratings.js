// Each seat's rating in a rated match, and what the match did to it. Any layout can place `seatRating`.

import { who } from "../board/seats.js";
import { call, poll } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { html, nothing } from "../vendor/lit-html.js";
import { lookForRulings } from "./rulings.js";

const ASK_EVERY_MS = 1_000;

/** The open page's ratings, by match. */
const known = new Map();

/** `isOver()` says whether the page shows a result. An event's ruling can change a rating at any time. */
export async function followRatings(match, isOver, redraw, options) {
  const { match_id, rated, event_id } = match;
  if (!rated) return;
  options.signal.addEventListener("abort", () => known.delete(match_id));
  const variant =
    match.variant && (await gameCalled(match.game)).presets.find(({ name }) => name === match.variant)?.title;
  const look = async () => {
    if (known.has(match_id) && !isOver()) return false;
    known.set(match_id, { ...(await call("GetMatchRatings", { match_id }, options)), variant });
    redraw();
    return known.get(match_id).status !== "pending";
  };
  await poll(look, ASK_EVERY_MS, options.signal);
  if (event_id) await lookForRulings(match_id, look, options.signal);
}

/** Nothing for a bot or an unrated match. The change is shown only beside a result. */
export function seatRating({ match_id }, seat, isOver) {
  const found = known.get(match_id)?.seats.find((each) => each.seat === seat);
  if (!found) return nothing;
  const { rating, change, provisional } = found;
  const counted = isOver && change !== null;
  const shown = counted ? rating : rating - (change ?? 0);
  const title = provisional ? "Rating, still provisional" : "Rating";
  const moved = () => html` <b class=${change < 0 ? "down" : "up"}>${change < 0 ? "−" : "+"}${Math.abs(change)}</b>`;
  return html`<span class="seat-rating" title=${title}>${shown}${provisional ? "?" : ""}${counted ? moved() : nothing}</span>`;
}

/** For a seat: the rating shares the name's line, and gives way first where that is short. */
export function ratedName(match, seat, isOver) {
  const rating = seatRating(match, seat, isOver);
  return rating === nothing ? who(match, seat) : html`<span class="rated-name">${who(match, seat)}${rating}</span>`;
}

/** For a result: why its ratings haven't changed, where a player would expect them to. */
export function ratingNote({ match_id, rated, unrated_reason, delay_s, closed }) {
  const status = known.get(match_id)?.status;
  let words = unrated_reason;
  if (status === "pending" && closed) words = "Ratings change once the other tables with this deal have finished.";
  else if (status === "pending" && delay_s) words = "Ratings change once the spectators' delay is out.";
  else if (status === "unrated" && rated) words = "This result doesn't count for ratings.";
  else if (known.get(match_id)?.seats.some((each) => each.provisional))
    words ||= "A rating with a ? is still provisional.";
  if (status === "counted" && known.get(match_id).variant)
    words = `${known.get(match_id).variant} has ratings of its own. ${words}`;
  return words ? html`<p class="muted small">${words}</p>` : nothing;
}
