// The director's view of a round: a draft to rearrange and release, or tables to look after.

import { isArenaRound } from "../event/arena.js";
import { pagedTables, sheetLinks } from "../event/tables.js";
import { hasTimer } from "../event/timer.js";
import { nameOf, roundName } from "../event/words.js";
import { idsOf } from "../players/links.js";
import { range } from "../setup/ways.js";
import { Action, field, switcher, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { minutesField, tableControls } from "./tables.js";

const FIELD_CHANGES = ["entered", "admitted", "withdrawn", "substituted"];

const number = (name, value, more = {}) =>
  html`<input name=${name} type="number" min=${more.min ?? 0} step=${more.step ?? "any"} value=${value || ""} placeholder=${more.placeholder ?? nothing} aria-label=${more.label ?? nothing} ?required=${more.required} />`;

export const termsTitle = ({ settings }) => (settings.in_person ? "A round's time cap" : "A round's cap, delay and casters");

/** For a round that isn't released yet. */
export function askForTerms(desk) {
  const { round, settings } = desk.event;
  const terms = (round?.status === "draft" ? round.terms : settings.terms) ?? {};
  const next = (round?.round ?? 0) + (round?.status === "draft" ? 0 : 1);
  const online = (markup) => (settings.in_person ? html`<div hidden>${markup}</div>` : markup);
  desk.order({
    heading: termsTitle(desk.event),
    button: "Save",
    call: "SetRoundTerms",
    fields: html`<div class="pair">
        ${field("Round", number("round", next, { min: next, step: 1, required: true }))}
        ${online(field("Delay, in seconds", number("delay", terms.delay_s, { placeholder: "None" })))}
        ${field("Time cap, in minutes", number("cap", terms.time_cap_s / 60, { placeholder: "None" }))}
        ${field("Warning, in minutes", number("warning", terms.warning_s / 60, { placeholder: "A tenth of it" }))}
      </div>
      ${online(field("Casters", html`<input name="casters" autocapitalize="none" value=${(terms.casters ?? []).join(", ")} />`, "Usernames or player ids, with commas."))}`,
    request: async ({ round, cap, warning, delay, casters }) => ({
      round: Number(round),
      terms: { time_cap_s: cap * 60, warning_s: warning * 60, delay_s: Number(delay), casters: await idsOf(casters) },
    }),
  });
}

function reseat(desk, round) {
  const seated = round.tables.flatMap(({ table, seats }) => seats.map(({ entrant }, seat) => ({ entrant, table, seat: seat + 1 })));
  const cell = (what, entrant, value) =>
    html`<td>${number(`${what}.${entrant.entrant}`, value, { min: 1, step: 1, required: true, label: `${nameOf(entrant)}'s ${what}` })}</td>`;
  function request(values) {
    const at = (what, entrant) => Number(values[`${what}.${entrant}`]);
    const entrants = seated.map(({ entrant }) => entrant.entrant).sort((a, b) => at("table", a) - at("table", b) || at("seat", a) - at("seat", b));
    const tables = [...new Set(entrants.map((entrant) => at("table", entrant)))];
    return { round: round.round, tables: tables.map((table) => ({ entrants: entrants.filter((entrant) => at("table", entrant) === table) })) };
  }
  desk.order({
    heading: "Seat by hand",
    about: "Someone alone at a table has a bye.",
    button: "Save the pairings",
    call: "EditPairings",
    seen: round.stamp,
    fields: html`<table class="ruling">
      <thead><tr><th>Player</th><th>Table</th><th>Seat</th></tr></thead>
      <tbody>${seated.map(({ entrant, table, seat }) => html`<tr><td><bdi>${nameOf(entrant)}</bdi></td>${cell("table", entrant, table)}${cell("seat", entrant, seat)}</tr>`)}</tbody>
    </table>`,
    request,
  });
}

export class Rounds {
  #desk;
  #picked = 0;
  #seen = "";
  #pick;
  #reseat;

  constructor(desk) {
    this.#desk = desk;
    this.#reseat = new Action(async ({ round }) => reseat(desk, await desk.view.ask("GetRound", { round })), desk.view.draw);
    this.#pick = new Action(async ({ round, stamp }, entrant) => {
      const first = this.#picked;
      this.#picked = first ? 0 : entrant;
      if (!first) this.#seen = stamp;
      else if (first !== entrant) await desk.send("EditPairings", { round, swap: [first, entrant], seen: this.#seen });
    }, desk.view.draw);
  }

  #draft(round) {
    const desk = this.#desk;
    const name = (entrant) => html`<button class="slim swap" aria-pressed=${this.#picked === entrant.entrant}
      @click=${() => this.#pick.run(round, entrant.entrant)}><bdi>${nameOf(entrant)}</bdi></button>`;
    if (!round.tables.length && !round.paging?.total && !desk.tables.search) return desk.button(`Start ${round.name}`, "ReleaseRound", { round: round.round, seen: round.stamp }, "primary");
    return html`<div class="row">
        ${desk.button(`Release ${round.name}`, "ReleaseRound", { round: round.round, seen: round.stamp }, "primary")}
        <button @click=${() => this.#reseat.run(round)}>Seat by hand</button>
        ${sheetLinks(desk.event, round)}
      </div>
      <p class="muted" role="status">${this.#picked ? "Now choose who to swap them with." : "Only directors can see this draft. To swap two players, choose one and then the other."}</p>
      ${this.#reseat.refusal} ${this.#pick.refusal} ${pagedTables(desk.event, desk.tables, round, { name })}`;
  }

  #released(round) {
    const desk = this.#desk;
    const latest = desk.event.round;
    const isLatest = round.round === latest.round - (latest.status === "draft");
    const addTime = { heading: "Add time to the round", button: "Add time", call: "AddTime", seen: round.stamp, fields: minutesField(), request: ({ minutes }) => ({ seconds: minutes * 60 }) };
    const takeBack = {
      heading: `Take back ${round.name}`,
      about: desk.event.settings.in_person ? "This works until a table has a result." : "This works until someone has moved, or a table has a result.",
      button: "Take it back",
      call: "TakeBackRound",
      seen: round.stamp,
      preview: "at once",
      request: () => ({ round: round.round }),
    };
    const running = round.status === "running";
    const [controls, beside] = [(table) => tableControls(desk, table, isLatest), (table, seat) => desk.results.win(table, seat)];
    return html`<div class="row">
        ${sheetLinks(desk.event, round, "slim")}
        ${running && round.terms?.time_cap_s && !hasTimer(round) ? html`<button class="slim" @click=${() => desk.order(addTime)}>Add time</button>` : nothing}
        ${running && !isArenaRound(desk.event, round) ? html`<button class="slim" @click=${() => desk.order(takeBack)}>Take the round back</button>` : nothing}
      </div>
      ${pagedTables(desk.event, desk.tables, round, { controls, beside: isArenaRound(desk.event, round) ? null : beside })}`;
  }

  markup({ round, lastResult, latestEntry }) {
    const { event, view } = this.#desk;
    const latest = event.round.round;
    const choices = range(1, latest).map((each) => [each, roundName(event, each)]);
    const choose = (chosen) => view.choose({ round: chosen === latest ? "" : chosen });
    const option = ([each, name]) => html`<option value=${each} .selected=${each === round.round}>${name}</option>`;
    const list = html`<select aria-label="Round" @change=${({ target }) => choose(Number(target.value))}>${choices.map(option)}</select>`;
    return html`<section class="stack round">
      ${latest > 1 ? (latest > 3 ? list : switcher("Round", choices, round.round, choose)) : nothing}
      ${this.#desk.results.wayBackTo(lastResult)}
      ${FIELD_CHANGES.includes(latestEntry?.kind) ? html`<p class="notice field-change" role="status">${latestEntry.text} Check any pairings that you have printed.</p>` : nothing}
      <h2>${round.name} ${tag(round.status, round.status === "draft" ? "strong" : "")}</h2>
      ${round.status === "draft" ? this.#draft(round) : this.#released(round)}
    </section>`;
  }
}
