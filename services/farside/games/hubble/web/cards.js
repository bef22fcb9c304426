// Score cards with their sliders, and the event, discovery and character cards.

import { html, nothing, offered, play, svg, who } from "/v1/board.js";

const RESOURCES = { health: "Health", funds: "Funds", science: "Science" };

function amounts(card) {
  const each = (name) => `${card[name] > 0 ? "+" : "−"}${Math.abs(card[name])} ${name}`;
  return Object.keys(RESOURCES).filter((name) => card[name]).map((name) => ({ words: each(name), gain: card[name] > 0 }));
}

const effect = (card) => amounts(card).map(({ words }) => words).join(", ");

const printed = (card) => html`<strong>${card.title}</strong>
  <span class="amounts">
    ${amounts(card).map(({ words, gain }) => html`<b class=${gain ? "gain" : "loss"}>${words}</b>`)}
    ${card.per_player ? html`<small>per player aboard</small>` : nothing}
  </span>
  <small class="muted">${card.text}</small>`;

export function drawnCard(table, deck, title, hint) {
  const drawn = table.view[deck];
  return html`<section class="card printed ${deck}">
    <h2><span>${title}</span>${drawn && table.players.length > 1 ? who(table, drawn.seat) : nothing}</h2>
    ${drawn ? printed(drawn.card) : html`<small class="muted">${hint}</small>`}
  </section>`;
}

export function ownCharacter({ view, offers, seat }) {
  const card = view.characters[seat];
  if (!card || view.played[seat]) return nothing;
  // It works only once, so a stray click mustn't spend it.
  const target = play(offered(offers, { kind: "play_character" }), `Play ${card.title}: ${effect(card)}`, { confirm: true });
  return html`<button class="card printed character" ${target}>
    <span class="heading">Your character: play it any time</span>${printed(card)}
  </button>`;
}

export function characterLine({ view }, seat) {
  const card = view.characters[seat];
  if (view.resigned.includes(seat)) return "left the match";
  if (!card) return "character hidden";
  return view.played[seat] ? `${card.title}, played` : `${card.title}: ${effect(card)}`;
}

function slider(name, value) {
  return html`<div class="slider ${name} ${value ? "" : "spent"}" role="meter" aria-label=${RESOURCES[name]}
      aria-valuemin="0" aria-valuemax="100" aria-valuenow=${value}>
    <span>${RESOURCES[name]}</span>
    <svg height="16" aria-hidden="true">
      <rect class="track" y="5" width="100%" height="6" rx="3" /><rect class="level" y="5" width="${value}%" height="6" rx="3" />
      ${[25, 50, 75].map((tick) => svg`<rect class="tick" x="${tick}%" y="5" width="1.5" height="6" />`)}
      <circle class="knob" cx="${value}%" cy="8" r="6" />
    </svg>
    <b>${value}</b>
  </div>`;
}

export function sliders({ sliders: values, privatised, warned, lost }) {
  const zeros = warned.filter((name) => values[name] === 0);
  return html`${Object.keys(RESOURCES).map((name) => slider(name, values[name]))}
    ${privatised ? html`<small class="muted">Privatised: science gains are halved.</small>` : nothing}
    ${lost ? html`<small class="alarm">Telescope lost.</small>` : nothing}
    ${zeros.length && !lost ? html`<small class="alarm">No ${zeros.join(" or ")}: one turn left.</small>` : nothing}`;
}
