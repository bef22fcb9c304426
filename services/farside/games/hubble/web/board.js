// Hubble's board: the sky, and around it the turn in hand, the score cards and the cards last drawn.

import { counted, html, nothing, offered, play, svg, who } from "/v1/board.js";
import { characterLine, drawnCard, ownCharacter, sliders } from "./cards.js";
import { tileLetter } from "./geometry.js";
import { sky, telescopeOf } from "./sky.js";

const WORK = {
  hold: ["Hold health", "−5 funds"],
  repair: ["Repair", "+5 health, −10 funds"],
  overhaul: ["Overhaul", "+10 health, −10 funds, −10 science"],
  nothing: ["No maintenance", "−5 health"],
};
const ENDINGS = {
  science: "Science reached 100.",
  tiles: "Every tile is turned.",
  lost: "The telescope is lost.",
  last_flying: "One telescope is left.",
  round_limit: "Out of rounds.",
  stopped: "The game was stopped.",
};
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

const pip = (cell) => svg`<circle cx=${9 + 9 * (cell % 3)} cy=${9 + 9 * Math.floor(cell / 3)} r="3.2" />`;
const die = (roll) => html`<svg class="die" viewBox="0 0 36 36" role="img" aria-label="A roll of ${roll}">
  <rect x="1" y="1" width="34" height="34" rx="7" />${[...PIPS[roll]].map(pip)}
</svg>`;

const action = (move, words, detail, options) =>
  html`<button class="action" ${play(move, `${words}: ${detail}`, options)}><b>${words}</b><small>${detail.replaceAll(/(\d) /g, "$1\u00a0")}</small></button>`;

/** A heading, and a hint for the player who must answer. */
function prompt(view) {
  const { warned, sliders: values } = telescopeOf(view, view.turn);
  const zeros = warned.filter((name) => values[name] === 0).join(" or ");
  return {
    voting: ["Vote on the first step", "Pick a tile beside the start."],
    picking: ["The first step", "Pick the tile that everyone starts on."],
    moving: [`${counted(view.roll + 1 - view.trail.length, "step")} to go`, "Pick a ringed dot. Stop on a yellow star for a discovery."],
    maintaining: ["Maintenance", "Choose one to end your turn."],
    rescuing: zeros ? [`Still no ${zeros}`, "This is the last chance for a rescue."] : ["The telescope is saved", ""],
    over: [ENDINGS[view.cause], ""],
  }[view.phase];
}

function turn(table) {
  const { view, offers, waitingFor } = table;
  const [heading, hint] = prompt(view);
  const mine = offers.length && waitingFor.includes(table.seat);
  const work = ([name, words]) => action(offered(offers, { kind: "maintain", work: name }), ...words);
  const [privatise, decline] = ["privatise", "decline"].map((kind) => offered(offers, { kind }));
  return html`<section class="card stack now">
    <div class="row tight">
      ${view.phase === "moving" ? die(view.roll) : nothing}
      <div class="grow">
        <h2>${heading}</h2>
        ${mine ? html`<small class="hint">${hint}</small>` : html`<small class="row">${waitingFor.map((seat) => who(table, seat))}</small>`}
      </div>
    </div>
    ${offered(offers, { kind: "maintain", work: "nothing" }) ? html`<div class="actions">${Object.entries(WORK).map(work)}</div>` : nothing}
    ${privatise ? action(privatise, "Privatise", "50 funds, for half your science now and later", { confirm: true }) : nothing}
    ${decline ? action(decline, ...(hint ? ["No rescue", "do nothing more"] : ["Carry on", "end the turn"])) : nothing}
  </section>`;
}

function scoreCards(table) {
  const { view, players } = table;
  const seats = [...players.keys()];
  const holds = (seat) => html`<small class="muted">${characterLine(table, seat)}</small>`;
  const isShown = (seat) => seat !== table.seat || view.played[seat];
  if (view.mode === "cooperative") {
    return html`<section class="card score">
      <h2>Score card</h2>${sliders(view.telescopes[0])}
      ${seats.filter(isShown).map((seat) => html`<div class="holder">${who(table, seat)}${holds(seat)}</div>`)}
    </section>`;
  }
  return seats.map(
    (seat) => html`<section class="card score ${seat === table.seat ? "" : "rival"}">
      <h2>${who(table, seat)}</h2>${sliders(view.telescopes[seat])}${isShown(seat) ? holds(seat) : nothing}
    </section>`,
  );
}

function caption(view, place) {
  const tile = view.tiles[place];
  const progress = `${view.turned.length} of ${view.hexes} turned`;
  return html`<section class="card printed target">
    <h2><span>${tile ? `Tile ${tileLetter(place)}` : "Tiles"}</span><span>${progress}</span></h2>
    ${tile ? html`<strong>${tile.name}</strong>` : nothing}
    <small class="muted">${tile?.text ?? "Step onto a tile to turn it over."}</small>
  </section>`;
}

export default function board(table) {
  const { view, settings } = table;
  // A tile that has just been turned takes over from the one that was being read.
  const shown = settings.turned === view.turned.length ? settings.place : view.turned.at(-1);
  return html`<div class="layout">
    ${sky(table, shown)}
    <div class="stack side">${turn(table)}${scoreCards(table)}${table.seat === null ? nothing : ownCharacter(table)}
      ${view.round ? html`<small class="muted round">Round ${view.round} of ${view.round_limit}</small>` : nothing}
    </div>
    <div class="drawn">
      ${caption(view, shown)}
      ${drawnCard(table, "event", "Event", "Each turn starts with one.")}
      ${drawnCard(table, "discovery", "Discovery", "End a move on a yellow star to draw one.")}
    </div>
  </div>`;
}
