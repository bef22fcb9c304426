// Deep Scan's board: the nine planets, and beside them the hand, the actions and each seat's haul.

import { counted, html, nothing, offered, play, same, step, who } from "/v1/board.js";
import { canister, canisterName, known } from "./canisters.js";
import { planets, STAGES } from "./planets.js";

const HINTS = {
  place_ship: "Choose a planet for your ship.",
  keep: "Choose the canister to keep. The other is given away.",
};

const action = (move, words, options) => html`<button ${play(move, words, options)}>${words}</button>`;

/** Whether the cards are all among those of some offered navigation. */
function leadsOn(offers, cards) {
  const count = (list, card) => list.filter((each) => each === card).length;
  return offers.some((offer) => offer.cards && cards.every((card) => count(offer.cards, card) >= count(cards, card)));
}

// A draft is {picked: [places in the hand]} or {canister}.
function hand({ view, offers, draft, seat }) {
  const cards = view.hands[seat].toSorted();
  const picked = draft.picked ?? [];
  const valuesOf = (places) => places.map((place) => cards[place]).sort().reverse();
  const card = (value, place) => {
    const pressed = picked.includes(place);
    const next = pressed ? picked.filter((each) => each !== place) : [...picked, place];
    const toggled = next.length ? leadsOn(offers, valuesOf(next)) && { picked: next } : {};
    const label = `${pressed ? "Put back" : "Pick"} a ${value}`;
    return html`<button class="nav-card" ${step(toggled, label, { pressed })}>${value}</button>`;
  };
  const move = offers.find((offer) => same(offer.cards, valuesOf(picked)));
  const stage = view.chips[view.ships[seat]]?.length;
  return html`<section class="card stack">
    <h2>Hand</h2>
    <div class="row hand">${cards.length ? cards.map(card) : html`<span class="muted">No cards</span>`}</div>
    ${picked.length ? action(move, `Navigate to ${STAGES[stage]} with ${valuesOf(picked).join(", ")}`, { confirm: false }) : nothing}
  </section>`;
}

function actions({ view, offers, draft }) {
  if (!offers.length) return nothing;
  if (offers[0].kind in HINTS) return html`<p class="card">${HINTS[offers[0].kind]}</p>`;
  const scan = (kind, words) => action(offered(offers, { kind, canister: draft.canister }), words, { confirm: false });
  const ways = [
    "a planet to fly there",
    offered(offers, { kind: "surface_scan" }) && "a canister to scan it",
    offered(offers, { kind: "navigate" }) && "cards to navigate",
  ];
  return html`<section class="card stack">
    <h2>${counted(view.actions_left, "action")} left</h2>
    ${"canister" in draft
      ? html`${scan("surface_scan", `Surface scan ${canisterName(draft.canister)}: count its cubes`)}
        ${scan("deep_scan", `Deep scan ${canisterName(draft.canister)}: look inside (2 actions)`)}`
      : html`<p class="hint">Pick ${new Intl.ListFormat("en", { type: "disjunction" }).format(ways.filter(Boolean))}.</p>
          ${action(offered(offers, { kind: "research" }), "Research: draw a card")}`}
  </section>`;
}

function crew(table, seat) {
  const { view } = table;
  const owned = [...view.owners.keys()].filter((each) => view.owners[each] === seat);
  const cards = seat !== table.seat && view.hands[seat].toSorted().join(" ");
  return html`<li>
    <div class="row spread">${who(table, seat)}<small class="muted">${cards ? `holds ${cards}` : counted(view.hand_sizes[seat], "card")}</small></div>
    <div class="row haul">
      ${owned.map(
        (each) => html`<svg viewBox="-24 -36 48 72" role="img" aria-label="${canisterName(each)}: ${known(view, each)}">
          ${canister(view, each)}
        </svg>`,
      )}
    </div>
  </li>`;
}

export default function board(table) {
  const { view, seat, players } = table;
  return html`<div class="layout">
    <div class="space">${planets(table)}</div>
    <div class="stack">
      ${actions(table)} ${seat === null ? nothing : hand(table)}
      <section class="card stack">
        <h2>Canisters collected</h2>
        <ul class="crews">${players.map((_, each) => crew(table, each))}</ul>
        <small class="muted">
          ${view.round ? `Round ${view.round} of ${view.round_limit}. ` : ""}${counted(view.deck_size, "card")} in the deck.
        </small>
      </section>
    </div>
  </div>`;
}
