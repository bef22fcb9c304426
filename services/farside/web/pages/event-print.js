// A round on paper: pairings by name, to put on the wall, and a result slip for each table.

import { EventPage } from "../event/frame.js";
import { canBeDrawn, isBye } from "../event/tables.js";
import { addressOf, nameOf, wholeName } from "../event/words.js";
import { switcher, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const SHEETS = [
  ["names", "Pairings by name"],
  ["slips", "Result slips"],
];

const draftMark = ({ status }) => (status === "draft" ? " (draft)" : "");

function byName(event, round) {
  const order = new Intl.Collator(undefined, { numeric: true });
  const seated = round.tables
    .flatMap((table) => table.seats.map(({ entrant }, seat) => ({ entrant, table, seat })))
    .sort(
      (a, b) => order.compare(a.entrant.player.name, b.entrant.player.name) || a.entrant.entrant - b.entrant.entrant,
    );
  const row = ({ entrant, table, seat }) => {
    const others = table.seats.filter((_, each) => each !== seat).map((each) => nameOf(each.entrant));
    return html`<tr>
      <th scope="row">${wholeName(entrant)}</th>
      <td class="number points">${isBye(table) ? "Bye" : table.table}</td>
      <td class="number">${isBye(table) ? "" : seat + 1}</td>
      <td class="minor muted">${others.join(", ")}</td>
    </tr>`;
  };
  return html`<div class="card sheet">
    <table class="by-name">
      <thead>
        <tr class="on-paper"><td colspan="4"><bdi>${event.settings.name}</bdi> · ${round.name}${draftMark(round)}</td></tr>
        <tr><th>Player</th><th class="number">Table</th><th class="number">Seat</th><th class="minor">Against</th></tr>
      </thead>
      <tbody>${seated.map(row)}</tbody>
    </table>
  </div>`;
}

function resultSlips(event, round) {
  const slip = ({ table, label, seats }) => html`<li>
    <header>
      <h3>Table ${table}</h3>
      <p><bdi>${event.settings.name}</bdi><br />${label || round.name}${draftMark(round)}</p>
    </header>
    <table>
      <thead><tr><th>Player</th><th>${seats.length === 2 ? "Won" : "Place"}</th><th>Score</th><th>Initials</th></tr></thead>
      <tbody>
        ${seats.map(({ entrant }) => html`<tr><th scope="row">${wholeName(entrant)}</th><td></td><td></td><td></td></tr>`)}
      </tbody>
    </table>
    <footer>
      ${canBeDrawn({ label, seats }) ? html`<span class="tick-box">Draw</span>` : nothing}
      <small>${seats.length === 2 ? "Tick the winner." : "Tied players share a place."} Hand this to the desk.</small>
    </footer>
  </li>`;
  return html`<ul class="result-slips">${round.tables.filter((table) => !isBye(table)).map(slip)}</ul>`;
}

export default function (page) {
  const fetch = (event, read) =>
    event.round && read("GetRound", { round: Math.min(view.chosen("round"), event.round.round) });
  const view = new EventPage(page, { tab: "/print", fetch, body });

  function body(event, round) {
    if (!round) return html`<p class="empty">There will be something to print when the first round is paired.</p>`;
    const sheet = new URLSearchParams(location.search).get("sheet") === "slips" ? "slips" : "names";
    // On paper, each sheet and each slip has a heading of its own.
    document.documentElement.dataset.layout = "sheets";
    const back = addressOf(event, event.you_direct ? "/desk" : "/pairings");
    return html`<div class="row spread">
        <h2>${round.name} ${tag(round.status === "draft" && "draft", "strong")}</h2>
        <div class="row no-print">
          <button class="primary" @click=${() => print()}>Print</button>
          <a class="button" href=${back}>Back to the ${event.you_direct ? "desk" : "pairings"}</a>
        </div>
      </div>
      ${switcher("Sheet", SHEETS, sheet, (chosen) => view.choose({ round: round.round, sheet: chosen }))}
      ${sheet === "slips" ? resultSlips(event, round) : byName(event, round)}`;
  }
}
