// A power card's name and text, written from its effects, for the shop and for the form.

import { counted } from "/v1/board.js";
import standard from "./standard.js";

export const isOwn = ({ power }) => !standard.powers.some((card) => card.power === power);
export const cardName = (card) => (isOwn(card) ? card.power : standard.abilities[card.power].title);

export function effectText({ does, amount = 1 }) {
  const terms = standard.abilities[does];
  const uses = { 1: "once", 2: "twice" }[amount] ?? `${amount} times`;
  return terms.text.replace("{}", terms.amount === "coins" ? counted(amount, "coin") : uses);
}

export const cardText = ({ effects }) => effects.map(effectText).join(" ");
