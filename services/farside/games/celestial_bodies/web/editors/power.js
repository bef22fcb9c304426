// The form for one power of the host's own: its name, its effects and its price, with the card that they make.

import { counted, html, nothing } from "/v1/board.js";
import { cardText } from "../powers.js";
import standard from "../standard.js";

const [EFFECTS_MAX, AMOUNT_MAX] = [3, 5];
const AMOUNTS = { uses: "Uses", coins: "Coins each time" };

const isWhole = ({ amount = 1 }) => Number.isInteger(amount) && amount >= 1 && amount <= AMOUNT_MAX;

/** What the effects would cost at the standard cards' prices. An amount that is still being typed counts as 1. */
export function suggestedPrice(effects) {
  const worth = (effect) => standard.abilities[effect.does].worth * (isWhole(effect) ? (effect.amount ?? 1) : 1);
  return Math.ceil(effects.reduce((sum, effect) => sum + worth(effect), 0));
}

export const textOf = ({ effects }) => cardText({ effects: effects.filter(isWhole) });

export function powerForm({ field, fault }, { card, index, put, done, remove }) {
  const at = (...keys) => ["powers", index, ...keys];
  const { effects } = card;
  const suggested = suggestedPrice(effects);
  const focus = (selector) => [...document.querySelectorAll(`.power-form ${selector}`)].at(-1).focus();
  // The suggested price follows the effects. Any other is the host's, and stays.
  const putEffects = (changed) =>
    put({ ...card, effects: changed, price: card.price === suggested ? suggestedPrice(changed) : card.price });

  function row(effect, place) {
    const change = (changed) => putEffects(effects.map((each, other) => (other === place ? changed : each)));
    const choose = (does) => change(standard.abilities[does].amount ? { ...effect, does } : { does });
    const drop = () => {
      putEffects(effects.filter((_, other) => other !== place));
      focus(".new-effect");
    };
    const unit = AMOUNTS[standard.abilities[effect.does].amount];
    return html`<div class="effect" role="group" aria-label="Effect ${place + 1}">
      ${field(at("effects", place, "does"), choose)}
      ${effects.length > 1 ? html`<button type="button" class="icon quiet" aria-label="Remove effect ${place + 1}" @click=${drop}>✕</button>` : nothing}
      ${unit ? field(at("effects", place, "amount"), (amount) => change({ ...effect, amount }), unit) : nothing}
    </div>`;
  }

  const add = () => {
    const does = Object.keys(standard.abilities).find((each) => effects.every((effect) => effect.does !== each));
    putEffects([...effects, { does }]);
    focus("select");
  };
  const takeSuggestion = () => {
    put({ ...card, price: suggested });
    focus(".stepper input");
  };
  return html`<div class="stack power-form" role="group" aria-label="The power ${card.power}">
    ${field(at("power"))}${effects.map(row)}
    ${effects.length < EFFECTS_MAX ? html`<button type="button" class="new-effect" @click=${add}>Add an effect</button>` : nothing}
    <p class="card-text" role="status"><small>The card reads</small> ${textOf(card)}</p>
    ${field(at("price"))}
    <div class="row spread">
      <small role="status">Suggested price: ${counted(suggested, "coin")}.</small>
      ${card.price === suggested ? nothing : html`<button type="button" class="quiet" aria-label="Use the suggested price" @click=${takeSuggestion}>Use it</button>`}
    </div>
    ${fault(at())}
    <div class="row spread">
      <button type="button" @click=${done}>Keep this power</button>
      <button type="button" class="quiet danger" @click=${remove}>Remove it</button>
    </div>
  </div>`;
}
