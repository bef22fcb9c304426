// A series' season table, and its ratings of boxed games.

import { figure, teamOf } from "../event/words.js";
import { playerLink } from "../players/links.js";
import { counted, ordinal, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const EVENTS_SHOWN_MAX = 10;

const heading = ({ event_id, name, label }) =>
  html`<th class="number minor"><a href="/events/${event_id}/standings" title=${name}><bdi>${label}</bdi></a></th>`;

const scored = ({ points, counts }) =>
  counts ? figure(points) : html`<s>${figure(points)}</s><span class="unseen">, dropped</span>`;

function cell(result) {
  if (!result) return html`<td class="number minor muted">–</td>`;
  return html`<td class="number minor muted" title="${ordinal(result.place)} place">${scored(result)}</td>`;
}

/** A narrow screen has no room for a column for each event, so it lists the results under the name. */
function table({ title, noun, events, rows, who, isYou = () => false }) {
  const latest = events.slice(-EVENTS_SHOWN_MAX).reverse();
  function line(row) {
    const results = latest.map(({ event_id }) => row.results.find((each) => each.event_id === event_id));
    const listed = results.map((each, index) => html`${index ? " · " : ""}${each ? scored(each) : "–"}`);
    return html`<tr class=${isYou(row) ? "you" : ""}>
      <td class="number">${rows.some((other) => other !== row && other.rank === row.rank) ? "=" : ""}${row.rank}</td>
      <td class="name">${who(row)} <small class="season-results muted">${listed}</small></td>
      <td class="number points">${figure(row.points)}</td>
      <td class="number minor muted">${row.results.length}</td>
      ${results.map(cell)}
    </tr>`;
  }
  return html`<div class="scrolls" tabindex="0" role="region" aria-label=${title}>
    <table class="standings season-table">
      <thead>
        <tr>
          <th class="number">Place</th>
          <th>${noun} <small class="season-results muted">Results, latest first</small></th>
          <th class="number">Points</th><th class="number minor">Played</th>${latest.map(heading)}
        </tr>
      </thead>
      <tbody>${rows.map(line)}</tbody>
    </table>
  </div>`;
}

/** It takes an answer of GetSeasonTable. The reader's own row is shown on every page. */
export function seasonTable({ events, rows, you }) {
  const isYou = (row) => row.player.player_id === you?.player.player_id;
  const who = (row) => html`${playerLink(row.player)} ${tag(isYou(row) && "you")} ${teamOf(row)}
    ${tag(row.final, row.final === "finalist" ? "advances" : "")}`;
  const shown = you && !rows.some(isYou) ? [...rows, you] : rows;
  return table({ title: "Season table", noun: "Player", events, rows: shown, who, isYou });
}

/** `files` are the buttons that go beside its heading. */
export function teamsCard({ events, teams }, files = nothing) {
  if (!teams.length) return nothing;
  const who = ({ name }) => html`<bdi>${name}</bdi>`;
  return html`<section class="card stack">
    <div class="row spread"><h2>Teams</h2>${files}</div>
    ${table({ title: "Teams' season table", noun: "Team", events, rows: teams, who })}
    <p class="muted small">A team scores by its place among each event's teams, as a player does.</p>
  </section>`;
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
