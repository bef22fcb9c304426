// A series' season table, and its ratings of boxed games.

import { figure } from "../event/words.js";
import { playerLink } from "../players/links.js";
import { counted, ordinal, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const EVENTS_SHOWN_MAX = 10;

function heading({ event_id, name, starts_ms }) {
  const day = new Date(starts_ms).toLocaleDateString([], { day: "numeric", month: "short" });
  return html`<th class="number"><a href="/events/${event_id}/standings" title=${name}>${day}</a></th>`;
}

function cell(result) {
  if (!result) return html`<td class="number muted">–</td>`;
  const points = figure(result.points);
  const title = `${ordinal(result.place)} place`;
  return html`<td class="number muted" title=${title}>${result.counts ? points : html`<s>${points}</s><span class="unseen">, dropped</span>`}</td>`;
}

/** `table` is an answer of GetSeasonTable. The reader's own row is shown on every page. */
export function seasonTable({ events, rows, you }) {
  const latest = events.slice(-EVENTS_SHOWN_MAX).reverse();
  const isYou = (row) => row.player.player_id === you?.player.player_id;
  const line = (row) => html`<tr class=${isYou(row) ? "you" : ""}>
    <td class="number">${rows.some((other) => other !== row && other.rank === row.rank) ? "=" : ""}${row.rank}</td>
    <td class="name">${playerLink(row.player)} ${tag(isYou(row) && "you")}</td>
    <td class="number points">${figure(row.points)}</td>
    <td class="number minor muted">${row.results.length}</td>
    ${latest.map(({ event_id }) => cell(row.results.find((each) => each.event_id === event_id)))}
  </tr>`;
  return html`<div class="scrolls" tabindex="0" role="region" aria-label="Season table">
    <table class="standings season-table">
      <thead>
        <tr><th class="number">Place</th><th>Player</th><th class="number">Points</th><th class="number minor">Played</th>${latest.map(heading)}</tr>
      </thead>
      <tbody>${rows.map(line)} ${you && !rows.some(isYou) ? line(you) : nothing}</tbody>
    </table>
  </div>`;
}

export function howItIsScored({ points, best }) {
  const places =
    points.length > 1
      ? `The places score ${points.slice(0, -1).map(figure).join(", ")}, and then ${figure(points.at(-1))} each.`
      : `Every place scores ${figure(points[0])}.`;
  const counts = best
    ? `Each player's best ${best === 1 ? "result counts" : `${best} results count`}.`
    : "Every result counts.";
  return `${places} ${counts} Level points go to more first places, then more second places, and so on.`;
}

export const ratingsTable = ({ boxed_game, rows, paging }) => html`
  <h3><bdi>${boxed_game}</bdi></h3>
  <table class="standings">
    <thead><tr><th>Player</th><th class="number">Rating</th><th class="number">Played</th></tr></thead>
    <tbody>
      ${rows.map(
        (row) => html`<tr>
          <td class="name">${playerLink(row.player)}</td>
          <td class="number points">${row.rating}${row.provisional ? "?" : ""}</td>
          <td class="number muted">${row.played}</td>
        </tr>`,
      )}
    </tbody>
  </table>
  ${paging.total > rows.length ? html`<p class="muted small">The file has all ${counted(paging.total, "player")}.</p>` : nothing}
`;
