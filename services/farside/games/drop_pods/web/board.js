// Drop Pods' board: the map and the players' systems, and beside them the decision in hand and the cards.

import { html, nothing } from "/v1/board.js";
import { deck } from "./cards.js";
import { decision } from "./decisions.js";
import { RESOURCES } from "./goods.js";
import { map } from "./map.js";
import { ownLoads, stock, systems, wholeTruth } from "./systems.js";

const LIMIT_SHOWN_ROUNDS = 10;

function calendar({ round, last_round, run_out, options }) {
  const gone = [...run_out].map((resource) => RESOURCES[resource].many).join(", ");
  const last = Math.min(last_round ?? Infinity, options.round_limit);
  return html`<div class="row spread calendar">
    <b>${round ? `Round ${round}` : "Set-up"}</b>
    ${gone
      ? html`<span class="tag strong">Out of ${gone}: round ${last} is the last</span>`
      : html`<small class="muted">${last - round <= LIMIT_SHOWN_ROUNDS ? `Round limit ${last}` : "Nothing has run out"}</small>`}
  </div>`;
}

export default function board(table) {
  const { view, offers, seat, allSeeing } = table;
  return html`<div class="layout ${offers.length && view.step !== "move" ? "at-home" : ""}">
    <div class="column">
      <div class="space">${calendar(view)}${map(table)}</div>
      ${seat === null ? nothing : ownLoads(table)} ${systems(table)}
    </div>
    <div class="column">
      ${decision(table)} ${seat === null ? nothing : stock(table)} ${allSeeing ? wholeTruth(table) : nothing} ${deck(table)}
    </div>
  </div>`;
}
