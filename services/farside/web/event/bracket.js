// A knockout as a diagram. The server says where each table leads, and this only lays that out.

import { isFound } from "../shell/text.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isOpen, tableState } from "./tables.js";
import { addressOf, isYou, statusOf, wholeName } from "./words.js";

// More columns than these take the margins of a wide screen too.
const PAGE_COLUMNS = 5;
// What fits on one sheet of A4 or Letter, with long names.
const SHEET_COLUMNS = 4;
const SHEET_SEATS = 16;

const seatsIn = (tables) => tables.reduce((sum, { slots }) => sum + slots.length, 0);

/** Each table of the last column, with the tables that lead to it. A tree is `rows` high. */
function treesOf(columns) {
  const feeders = new Map();
  let trees = [];
  for (const [column, { tables }] of columns.entries()) {
    trees = tables.map((box) => {
      const before = feeders.get(box.code) ?? [];
      return { box, column, before, rows: before.reduce((sum, { rows }) => sum + rows, 0) || 1 };
    });
    for (const tree of trees) feeders.set(tree.box.winner_to, [...(feeders.get(tree.box.winner_to) ?? []), tree]);
  }
  return trees;
}

/** Gives each table its rows, and the way that its line turns: "down", "up", "level" or "none". */
function cellsOf(trees, top = 0, joined = false) {
  let row = top;
  return trees.flatMap((tree, index) => {
    const turn = !joined ? "none" : trees.length === 1 ? "level" : index ? "up" : "down";
    const cells = [{ ...tree, row, turn }, ...cellsOf(tree.before, row, true)];
    row += tree.rows;
    return cells;
  });
}

function slotRow(event, { entrant: due, seed, source }, table) {
  if (!due) return html`<li class="vacant">${source}</li>`;
  const seat = table?.seats.find(({ entrant }) => entrant.entrant === due.entrant);
  const entrant = seat?.entrant ?? due;
  const decided = seat && !isOpen(table);
  // The tick says "through" and "wins".
  const remark =
    (seat?.remark ?? "").replace(/(^|, )(through|wins|takes third place)$/, "") || (!decided && statusOf(entrant));
  const notes = [isYou(event, entrant) && "you", source, remark].filter(Boolean);
  const fate = !decided ? "" : seat.advances ? "through" : "beaten";
  return html`<li class="${fate} ${isYou(event, entrant) ? "you" : ""}">
    <span class="seed"><span class="unseen">Seed </span>${seed}</span>
    <span class="player">${wholeName(entrant)} ${notes.length ? html`<small>${notes.join(" · ")}</small>` : nothing}</span>
    ${decided && table.seats.some(({ score }) => score) ? html`<span class="score"><span class="unseen">scored </span>${seat.score}</span>` : nothing}
    ${fate === "through" ? html`<span class="tick" role="img" aria-label=${table.final ? "wins" : table.third_place ? "takes third place" : "goes through"}>✓</span>` : nothing}
  </li>`;
}

export class Bracket {
  #event;
  #stage;
  #sides;
  #tables;

  /** Takes the answer of ListRounds. */
  constructor(event, { stage, rounds, bracket }) {
    [this.#event, this.#stage, this.#sides] = [event, stage, bracket];
    this.#tables = new Map(rounds.flatMap(({ tables }) => tables).map((each) => [`${each.round} ${each.table}`, each]));
  }

  #addressOf(table) {
    const match = table.matches.findLast(({ set_aside }) => !set_aside);
    if (match) return `/matches/${match.match_id}${isOpen(table) ? "" : "/replay"}`;
    return addressOf(this.#event, `/pairings?stage=${this.#stage.stage}&round=${table.round}`);
  }

  /** `hasLine` is whether a line shows where its winner goes. */
  #box({ code, round, table: number, slots, winner_to, loser_to, note }, hasLine) {
    const table = this.#tables.get(`${round} ${number}`);
    const where = table && (table.status === "bye" ? "Bye" : `Table ${number}`);
    const ways = [
      !hasLine && winner_to && `Winner to ${winner_to}`,
      loser_to !== winner_to && loser_to && `Loser to ${loser_to}`,
    ];
    const foot = [note, ...ways].filter(Boolean).join(" · ");
    const body = html`<p class="head"><b>${code}</b> ${where} <span>${table && tableState(table)}</span></p>
      <ol>${slots.map((slot) => slotRow(this.#event, slot, table))}</ol>
      ${foot ? html`<p class="foot">${foot}</p>` : nothing}
      ${hasLine ? html`<p class="unseen">Winner to ${winner_to}</p>` : nothing}`;
    return table
      ? html`<a class="tie ${isOpen(table) ? "open" : ""}" data-code=${code} href=${this.#addressOf(table)}>${body}</a>`
      : html`<div class="tie to-come" data-code=${code}>${body}</div>`;
  }

  #tree(columns, trees, heading) {
    const cells = cellsOf(trees);
    const cell = ({ box, column, row, rows, turn, before }) => html`<div
      class="branch ${turn} ${before.length ? "fed" : ""}"
      .style=${`grid-area: ${row + 2} / ${column + 1} / span ${rows}`}
    >${this.#box(box, turn !== "none")}</div>`;
    const column = ({ name }, index) => html`<section>
      <h4 .style=${`grid-area: 1 / ${index + 1}`}>${heading(name)}</h4>
      ${cells.filter((each) => each.column === index).map(cell)}
    </section>`;
    return html`<div class="diagram tree">${columns.map(column)}</div>`;
  }

  /** Every table of a round joins one line, from which the next round is seated. */
  #reseated(columns, heading) {
    const column = ({ name, tables }) => html`<section>
      <h4>${heading(name)}</h4>
      ${tables.map((box) => html`<div class="branch"><i class="bus"></i>${this.#box(box, false)}</div>`)}
    </section>`;
    return html`<div class="diagram reseated">${columns.map(column)}</div>`;
  }

  /** A side, in parts that each fit a sheet. */
  #parts({ columns, reseated }) {
    if (reseated) {
      const long = columns.filter(({ tables }) => seatsIn(tables) > SHEET_SEATS);
      const list = ({ name, tables }) =>
        html`<div class="diagram listed"><h4>${name}</h4>${tables.map((box) => this.#box(box, false))}</div>`;
      return [...long.map(list), ...inRuns(columns.slice(long.length)).map((run) => this.#reseated(run, String))];
    }
    return inRuns(columns).flatMap((run) => {
      const parts = [];
      for (const tree of treesOf(run)) {
        const rows = parts.at(-1)?.reduce((sum, each) => sum + each.rows, tree.rows);
        if (2 * rows <= SHEET_SEATS) parts.at(-1).push(tree);
        else parts.push([tree]);
      }
      return parts.map((trees) => this.#tree(run, trees, String));
    });
  }

  get onScreen() {
    const heading = (name) => html`<button class="quiet" @click=${panToColumn}>${name}</button>`;
    const wide = this.#sides.some(({ columns }) => columns.length > PAGE_COLUMNS);
    return this.#sides.map(
      ({ name, columns, reseated }) => html`${name ? html`<h3 class="no-print">${name}</h3>` : nothing}
        <div class="bracket no-print ${wide ? "wide" : ""}" tabindex="0" role="region" aria-label=${name || "Bracket"}>
          ${reseated ? this.#reseated(columns, heading) : this.#tree(columns, treesOf(columns), heading)}
        </div>`,
    );
  }

  get onPaper() {
    const part = (name, count) => (diagram, index) => {
      const words = [name, count > 1 && `${name ? "part" : "Part"} ${index + 1} of ${count}`]
        .filter(Boolean)
        .join(", ");
      return html`<div class="part">${words ? html`<h3>${words}</h3>` : nothing}${diagram}</div>`;
    };
    const side = (each) => {
      const parts = this.#parts(each);
      return parts.map(part(each.name, parts.length));
    };
    return html`<div class="bracket-sheets">${this.#sides.map(side)}</div>`;
  }
}

/** Runs of columns, as even as can be. */
function inRuns(columns) {
  const count = Math.ceil(columns.length / SHEET_COLUMNS);
  const edge = (run) => Math.ceil((run * columns.length) / count);
  return Array.from({ length: count }, (_, run) => columns.slice(edge(run), edge(run + 1)));
}

/** Moves only the bracket, and only if the table is out of view. */
function panTo(box) {
  const pane = box.closest(".bracket");
  const [inner, outer] = [box.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.right > outer.right || inner.left < outer.left)
    pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  // The pane may reach below the screen, so the table goes near its top.
  if (inner.bottom > outer.bottom || inner.top < outer.top) pane.scrollTop += inner.top - outer.top - 64;
}

const panToColumn = ({ currentTarget }) =>
  currentTarget.closest("section").querySelector(".tie").scrollIntoView({ block: "nearest", inline: "center" });

/** To the latest table of whoever is sought or of the reader, or else to the first in play, or else to the last played. */
export function panToTheNews(search) {
  for (const pane of document.querySelectorAll(".bracket")) {
    const last = (selector) => [...pane.querySelectorAll(selector)].at(-1);
    const sought =
      search && [...pane.querySelectorAll(".player bdi")].findLast((name) => isFound(search, name.textContent));
    const box = (sought || last(".you"))?.closest(".tie") ?? pane.querySelector(".open") ?? last("a.tie");
    if (box) panTo(box);
  }
}
