// A round's tables, with their results.

import { ordinal, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isArenaRound } from "./arena.js";
import { addressOf, entrantLink, figure, isYou } from "./words.js";

const STATUSES = { seating: "Taking seats", playing: "Playing", stuck: "Needs a director", void: "Void", disputed: "Disputed" };

export const isOpen = ({ status }) => ["seating", "playing", "stuck", "disputed"].includes(status);
export const isBye = ({ seats }) => seats.length === 1;
/** Only a knockout's tables have a label, and somebody must go through from those. */
export const canBeDrawn = ({ label, seats }) => seats.length === 2 && !label;
export const tableState = ({ paused, status, reports, contested }) =>
  contested ? "Contested" : status === "playing" && reports.length ? "Reported" : paused && status !== "disputed" ? "Paused" : STATUSES[status];

/** A first place isn't always a win, and the server says who won. */
const placeOf = ({ rank, won }) => (!rank ? "–" : rank > 1 || won ? ordinal(rank) : html`<span role="img" aria-label="No win">=</span>`);

function seatRow(event, table, seat, name, beside) {
  const decided = table.status === "finished";
  const button = beside?.(table, seat);
  const mark = seat.remark ? `${seat.advances ? "✓ " : ""}${seat.remark}` : table.status === "seating" && (seat.seated ? "✓ seated" : "not here yet");
  return html`<li class="${seat.won ? "winner" : ""} ${isYou(event, seat.entrant) ? "you" : ""}">
    ${decided && !button ? html`<span class="rank">${placeOf(seat)}</span>` : nothing}
    <span class="grow">${name(seat.entrant)} ${tag(isYou(event, seat.entrant) && "you")} ${tag(button ? mark && mark.replace(/^✓ (through|wins)$/, "") : mark)}</span>
    ${decided && table.seats.some((each) => each.score) ? html`<small class="muted">scored ${seat.score}</small>` : nothing}
    ${(decided && seat.entrant.status !== "filler") || table.status === "bye" ? html`<span class="points" title="Points">+${figure(seat.points)}</span>` : nothing}
    ${button}
  </li>`;
}

function matchLinks(table) {
  const counted = table.matches.filter((match) => !match.set_aside);
  const shown = counted.length || isOpen(table) ? counted : table.matches.slice(-1);
  return shown.map((match, index) => {
    const live = isOpen(table) && !match.ranks.length;
    return html`<a href="/matches/${match.match_id}${live || match.set_aside ? "" : "/replay"}">${live ? "Watch" : "Replay"}${shown.length > 1 ? ` ${index + 1}` : ""}</a>`;
  });
}

/** `name(entrant)` draws a player, `controls(table)` goes at the foot, `beside(table, seat)` after each of two players, and `heading` replaces the table's number. */
export function tableCard(event, table, { name = (entrant) => entrantLink(event, entrant), controls, beside, heading } = {}) {
  if (table.seats.length !== 2) beside = null;
  const seats = table.status === "finished" && !beside ? table.seats.toSorted((a, b) => (a.rank || 99) - (b.rank || 99) || b.won - a.won) : table.seats;
  return html`<article class="pairing card ${table.status}">
    <header class="row tight">
      <h3 class="grow">${heading ?? (isBye(table) ? "Bye" : `Table ${table.table}`)} ${table.label && !heading ? html`<small class="muted">${table.label}</small>` : nothing}</h3>
      ${tag(tableState(table), ["stuck", "disputed"].includes(table.status) || table.contested ? "strong" : "")}
      <span class="row small no-print matches-of">${matchLinks(table)}</span>
    </header>
    <ol>${seats.map((seat) => seatRow(event, table, seat, name, beside))}</ol>
    ${table.note || beside ? html`<p class="muted small note">${table.note}</p>` : nothing} ${controls?.(table)}
  </article>`;
}

export function sheetLinks(event, shown, kind = "") {
  if (isArenaRound(event, shown)) return nothing;
  const { round } = shown;
  const link = (sheet, words) => html`<a class="button ${kind}" href=${addressOf(event, `/print?round=${round}&sheet=${sheet}`)}>${words}</a>`;
  const finder = html`<a class="button ${kind}" href=${addressOf(event, "/find")}>Table finder</a>`;
  return [event.settings.in_person && kind ? finder : nothing, link("names", "Pairings by name"), event.you_direct ? link("slips", "Result slips") : nothing];
}

/** Under the names of their groups, where the stage has several. */
export function tableCards(event, round, options) {
  const groups = event.stages[round.stage - 1]?.groups ?? [];
  const cards = (tables) => html`<div class="pairings">${tables.map((table) => tableCard(event, table, options))}</div>`;
  if (groups.length < 2) return cards(round.tables);
  return groups.map((name, index) => {
    const tables = round.tables.filter((table) => table.group === index + 1);
    return tables.length ? html`<h3>${name}</h3>${cards(tables)}` : nothing;
  });
}

export const pagedTables = (event, pager, round, options) => pager.around(round.paging, tableCards(event, round, options), { label: "Find a player or a table" });
