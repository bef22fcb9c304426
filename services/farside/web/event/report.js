// A player's report of their own table's result, and their answer to another's.

import { Refusal } from "../shell/api.js";
import { Action, ordinal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { ScoredForm } from "./scores.js";
import { canBeDrawn, isOpen, tableCard } from "./tables.js";
import { isYou, nameOf } from "./words.js";

const agree = (a, b) =>
  `${a.ranks}` === `${b.ranks}` && (!a.scores.length || !b.scores.length || `${a.scores}` === `${b.scores}`);

/** Each different result that has been reported, with the entrants who say so. */
export function versions({ reports, seats }) {
  const found = new Map();
  for (const report of reports) {
    const key = `${report.ranks} ${report.scores}`;
    if (!found.has(key)) found.set(key, { ...report, entrants: [] });
    found.get(key).entrants.push(seats.find(({ entrant }) => entrant.entrant === report.entrant).entrant);
  }
  return [...found.values()];
}

/** A larger table is easier to check with a line for each player. */
function inWords({ seats }, { ranks, scores, text }) {
  if (seats.length === 2) return html`<strong>${text}</strong>`;
  const order = [...seats.keys()].sort((a, b) => (ranks[a] || 99) - (ranks[b] || 99));
  return order.map(
    (seat) => html`<span class="placed">
      <span class="muted">${ranks[seat] ? ordinal(ranks[seat]) : "Absent"}</span>
      <strong><bdi>${nameOf(seats[seat].entrant)}</bdi></strong> ${scores.some(Boolean) ? `(${scores[seat]})` : nothing}
    </span>`,
  );
}

export function whoSays(table, said, name = nameOf) {
  const names = said.entrants.map(name);
  return html`<p class="grow start">
    <span class="muted">${new Intl.ListFormat("en").format(names)} ${names.length > 1 || names[0] === "You" ? "say" : "says"}:</span>
    ${inWords(table, said)}
  </p>`;
}

export const isTheResult = ({ seats }, report) =>
  agree(report, { ranks: seats.map(({ rank }) => rank), scores: seats.map(({ score }) => score) });

function seatFields({ seats }, from) {
  const places = [...seats.map((_, index) => [index + 1, ordinal(index + 1)]), [0, "Absent"]];
  return seats.map(({ entrant, forfeited }, seat) => {
    const [name, chosen] = [nameOf(entrant), from?.ranks[seat] ?? (forfeited ? 0 : null)];
    const score = from?.scores.some(Boolean) ? from.scores[seat] : "";
    const place = ([rank, words]) =>
      html`<label><input type="radio" name="rank.${seat}" value=${rank} ?checked=${rank === chosen} /><span>${words}</span></label>`;
    return html`<div class="seat-report">
      <strong><bdi>${name}</bdi></strong>
      <input name="score.${seat}" type="number" min="-999999999" max="999999999" placeholder="Score" aria-label="${name}'s score" value=${score} />
      <div class="places" role="radiogroup" aria-label="${name}'s place">${places.map(place)}</div>
    </div>`;
  });
}

function resultIn(values, { seats }, form) {
  const given = seats.map((_, seat) => (`rank.${seat}` in values ? Number(values[`rank.${seat}`]) : null));
  if (!given.includes(1)) throw new Refusal("bad_request", "Choose who came 1st, or give every score.");
  const ranks = given.map((rank) => rank ?? seats.length);
  form.check(ranks, values);
  return { ranks, scores: seats.map((_, seat) => Number(values[`score.${seat}`])) };
}

export class Reporter {
  #view;
  #dialog;
  #tap;
  #tapped = "";

  /** `view` is the EventPage. */
  constructor(view, dialog) {
    [this.#view, this.#dialog] = [view, dialog];
    this.#tap = new Action((name, table, body) => this.#send(name, table, body), view.draw);
  }

  async #send(name, { round, table }, body) {
    await this.#view.ask(name, { round, table, ...body });
    await this.#view.refresh();
  }

  #button(table, words, said, kind = "") {
    const click = ({ detail }) => {
      // The second half of a double tap might land on the next round.
      if (detail > 1) return;
      this.#tapped = `${table.round} ${table.table}`;
      if (said) this.#tap.run("ReportResult", table, { ranks: said.ranks, scores: said.scores, seen: table.stamp });
      else this.#tap.run("WithdrawResult", table);
    };
    return html`<button class=${kind} ?disabled=${this.#tap.busy} @click=${click}>${words}</button>`;
  }

  #form(table, words, from, kind = "slim") {
    const open = () => {
      let [objection, seen] = [!isOpen(table), table.stamp];
      const form = new ScoredForm(table.seats.map(({ entrant }) => nameOf(entrant)));
      const send = (values) =>
        this.#send("ReportResult", table, { ...resultIn(values, table, form), seen, objection }).catch(
          async (error) => {
            if (objection || error.code !== "conflict") throw error;
            // Two others may have agreed while this was being filled in.
            await this.#view.refresh();
            const { you } = this.#view.event;
            const now = [you?.table, you?.earlier_table].find(
              (each) => each?.round === table.round && each.table === table.table,
            );
            if (now?.cause !== "agreed") throw error;
            [objection, seen] = [true, now.stamp];
            throw new Refusal(error.code, `${error.message} To do that, send it again.`);
          },
        );
      this.#dialog.ask({
        heading: `${objection ? "Object to" : "Report"} table ${table.table}`,
        about: objection
          ? "Give the right result. The desk will decide."
          : "Give every score, and the highest comes first. Or mark the places: anyone whom you leave out comes last.",
        fields: html`<div class="stack" @input=${form.fill}>${seatFields(table, from)}</div>`,
        button: objection ? "Send to the desk" : "Send the report",
        send,
      });
    };
    return html`<button class=${kind} @click=${open}>${words}</button>`;
  }

  #firstReport(event, table) {
    if (table.seats.length > 2) return this.#form(table, "Report the result", null, "primary");
    const ranks = (own) => ({ ranks: table.seats.map(({ entrant }) => (isYou(event, entrant) ? own : 3 - own)) });
    return html`<div class="row taps" role="group" aria-label="Report the result">
        ${this.#button(table, "I won", ranks(1))} ${canBeDrawn(table) ? this.#button(table, "Draw", { ranks: [1, 1] }) : nothing}
        ${this.#button(table, "I lost", ranks(2))}
      </div>
      <div class="row">${this.#form(table, "Report with scores")}</div>`;
  }

  #choices(event, table) {
    const own = table.reports.find(({ entrant }) => entrant === event.you.entrant.entrant);
    const name = (entrant) => (isYou(event, entrant) ? "You" : nameOf(entrant));
    if (!isOpen(table)) {
      if (!own || isTheResult(table, own))
        return html`<div class="row">${this.#form(table, "This result is wrong")}</div>`;
      return html`<p role="status">The desk has your objection: <strong>${own.text}</strong></p>
        <div class="row">${this.#button(table, "Withdraw my objection", null, "slim")}</div>`;
    }
    if (!table.reports.length) return this.#firstReport(event, table);
    const version = (each) => html`<div class="row version">
      ${whoSays(table, each, name)} ${own && agree(own, each) ? nothing : this.#button(table, "Agree", each, own ? "" : "primary")}
    </div>`;
    return html`${versions(table).map(version)}
      <div class="row">
        ${this.#form(table, own ? "Change my report" : "Report another result", own)}
        ${own ? this.#button(table, "Withdraw it", null, "slim") : nothing}
      </div>`;
  }

  #panel(event, table) {
    const seat = event.settings.self_report && table?.seats.find(({ entrant }) => isYou(event, entrant));
    if (!seat) return nothing;
    const may = table.cause === "agreed" || (["playing", "disputed"].includes(table.status) && !seat.forfeited);
    const refusal = this.#tapped === `${table.round} ${table.table}` ? this.#tap.refusal : nothing;
    return may ? html`<div class="stack report">${this.#choices(event, table)} ${refusal}</div>` : refusal;
  }

  /** The reader's table. What they are asked comes before it, so that a phone shows it without scrolling. */
  table(event) {
    const { table } = event.you;
    if (!table) return nothing;
    const [panel, card] = [this.#panel(event, table), tableCard(event, table)];
    return html`${isOpen(table) ? panel : nothing} ${card} ${isOpen(table) ? nothing : panel}`;
  }

  /** A round's last result brings on the next, perhaps before the reader has seen it. */
  earlierTable(event) {
    const table = event.you.earlier_table;
    if (!table) return nothing;
    return html`<section class="stack earlier">
      ${tableCard(event, table, { heading: `${table.round_name}, table ${table.table}`, controls: () => this.#panel(event, table) })}
    </section>`;
  }
}
