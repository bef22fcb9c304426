// Score cards with their sliders, and the event, discovery and character cards.

import { explain, html, nothing, piece, who } from "/v1/board.js";

const RESOURCES = {
  health: ["Health", "If it is at 0 after two turns in a row, the telescope is lost."],
  funds: ["Funds", "They pay for maintenance. At 0 after two turns in a row, the telescope is lost."],
  science: ["Science", "100 wins. At 0, each turn costs 5 funds more."],
};
const SHORT_TITLE_MAX = 14;
const DECKS = { event: ["Event", "Each turn starts with one."], discovery: ["Discovery", "End a move on a yellow star to draw one."] };

function amounts(card) {
  const each = (name) => `${card[name] > 0 ? "+" : "−"}${Math.abs(card[name])}\u00a0${name}`;
  return Object.keys(RESOURCES).filter((name) => card[name]).map((name) => ({ words: each(name), gain: card[name] > 0 }));
}

export const effect = (card) => amounts(card).map(({ words }) => words).join(", ") + (card.per_player ? " per player aboard" : "");

const aboard = (view) => (view.telescopes.length > 1 ? 1 : view.played.length - view.resigned.length);

export const figures = (view, card) => html`<span class="amounts">
  ${amounts(card).map(({ words, gain }) => html`<b class=${gain ? "gain" : "loss"}>${words}</b> `)}${card.per_player && aboard(view) > 1 ? `×${aboard(view)}` : nothing}
</span>`;

/** What would lose the telescope if its turn ended now. */
export const failing = ({ warned, sliders }) => warned.filter((name) => sliders[name] === 0);

/** The title keeps to one line, so that a card needs three at most. */
export const cardFace = (title, amounts) =>
  html`<span><strong class=${title.length > SHORT_TITLE_MAX ? "long" : ""}>${title}</strong> ${amounts}</span>`;

/** The card that was last drawn from a deck, small enough for the dock. */
export function drawnCard({ view }, deck) {
  const [card, [title, hint]] = [view[deck]?.card, DECKS[deck]];
  return html`<div class="printed ${deck}" ${explain(card ? `${card.title}: ${effect(card)}. ${card.text}` : `${title} cards. ${hint}`)}
      ${piece("card", { face: card?.title })}>
    ${cardFace(card?.title ?? `${title} card`, card ? figures(view, card) : html`<span class="amounts">none yet</span>`)}
  </div>`;
}

export function cardInFull(table, deck) {
  const drawn = table.view[deck];
  if (!drawn) return nothing;
  return html`<p class="entry ${deck}">
    <small class="muted">${DECKS[deck][0]}${table.players.length > 1 ? html` for ${who(table, drawn.seat)}` : nothing}</small>
    <span><strong>${drawn.card.title}</strong> ${figures(table.view, drawn.card)}</span><small>${drawn.card.text}</small>
  </p>`;
}

export function characterLine({ view }, seat) {
  const card = view.characters[seat];
  if (view.resigned.includes(seat)) return "left the match";
  if (!card) return "character hidden";
  return view.played[seat] ? `${card.title}, played` : `${card.title}: ${effect(card)}`;
}

/** `coming` is what the move that is pointed at would add. */
export function sliders(telescope, coming = {}) {
  const slider = ([name, [title, about]]) => {
    const [value, isFailing] = [telescope.sliders[name], failing(telescope).includes(name)];
    const next = coming[name] && Math.min(100, Math.max(0, value + coming[name]));
    const halved = name === "science" && telescope.privatised ? " Privatised: gains are halved." : "";
    return html`<div class="slider ${name} ${value ? "" : "spent"}" role="meter" aria-label=${title}
        aria-valuemin="0" aria-valuemax="100" aria-valuenow=${value} ${explain(`${title}. ${about}${halved}`)}>
      <span>${title}${isFailing ? " ⚠" : halved ? " ½" : ""}</span><b>${coming[name] ? html`<i>→ ${next}</i>` : value}</b>
      <div class="scale" .style=${`--value: ${value}`}><div class="level"></div><div class="knob"></div></div>
    </div>`;
  };
  return html`<div class="sliders">${Object.entries(RESOURCES).map(slider)}</div>`;
}
