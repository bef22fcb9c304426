// How a match came out. The server words it, and nothing here works a winner out from ranks.

import { sentence, who } from "../board/seats.js";
import { call } from "../shell/api.js";
import { html, nothing } from "../vendor/lit-html.js";
import { ratingNote, seatRating } from "./ratings.js";
import { lookForRulings } from "./rulings.js";

/** The headline, as the player in `seat` is told it, or else as anyone is. */
export const verdict = (match, result, seat = null) => sentence(match, result.verdicts[seat] ?? result.headline);

export const reason = (match, result) => html`<p class="muted reason">${sentence(match, result.reason)}</p>`;

/** For a list of matches: the cause, unless the match was simply played to its end. */
export function unusualReason(match, result) {
  const usual = result.outcomes.every((word) => word === "played_out") && result.cause === "played_out";
  return usual && !result.detail && !result.tie_break ? nothing : reason(match, result);
}

/** `reader` is the seat whose verdict stands above it, which the reason needn't repeat. */
export function scoreTable(match, result, reader = null) {
  const repeats = result.reason === `${result.verdicts[reader]?.replace("You", `{${reader}}`)}.`;
  const { ranks, scores, places, lines } = result;
  const order = [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b] || result.sides?.[a] - result.sides?.[b] || 0);
  const row = (seat) => html`<tr>
    <td>${places[seat] || "–"}</td>
    <td>${who(match, seat)} ${seatRating(match, seat, true)}<small>${sentence(match, lines[seat])}</small></td>
    <td class="number">${scores[seat]}</td>
  </tr>`;
  return html`${repeats ? nothing : reason(match, result)}
    <table class="scores">
      <thead><tr><th>Place</th><th>Player</th><th class="number">Score</th></tr></thead>
      <tbody>${order.map(row)}</tbody>
    </table>
    ${ratingNote(match)}`;
}

/** A finished match has no more frames, but its event's director can still rule on it. */
export async function followRulings({ match_id, event_id }, onResult, options) {
  const look = async () => {
    const match = await call("GetMatch", { match_id }, options);
    if (match.result) onResult(match.result, match);
  };
  if (event_id) await lookForRulings(match_id, look, options.signal);
}
