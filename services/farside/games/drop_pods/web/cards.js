// The upgrade cards, as they are printed. Whether one can be bought is up to the offers.

import { html, nothing, offered, play } from "/v1/board.js";
import { cubes, inWords } from "./goods.js";

export const CARDS = {
  population: ["Population", "fcc", 3, "3 points"],
  farming_complex: ["Farming complex", "cp", 2, "1 point, +1 per Population"],
  entertainment: ["Entertainment", "fr", 3, "2 points"],
  opera_house: ["Opera house", "ccrr", 1, "6 points"],
  statue: ["Statue", "rwp", 1, "4 points"],
  nebula_theater: ["Nebula theater", "fcr", 1, "3 points, start first once"],
  trading_post: ["Trading post", "fc", 1, "1 point, a trade per pod"],
  new_tug: ["New tug", "cpp", 2, "another tug"],
  speed: ["Speed", "rp", 2, "+1 movement"],
  towing: ["Towing", "pp", 1, "+1 pod per tug"],
  weapons: ["Weapons", "ww", 2, "+1 level, to steal pods"],
};

export const copiesOwned = (system, upgrade) => system.upgrades.filter((each) => each === upgrade).length;

export function card({ view, offers, seat }, upgrade) {
  const [title, cost, copies, gives] = CARDS[upgrade];
  const owned = seat === null ? 0 : copiesOwned(view.systems[seat], upgrade);
  const [buy, bought] = [offered(offers, { kind: "buy", upgrade }), `${owned} of ${copies} bought`];
  return html`<div class="upgrade ${owned === copies ? "sold-out" : ""}" ${play(buy, `Buy ${title} for ${inWords(cost)}: ${gives}`)}>
    <b>${title}</b>${cubes(cost)}<small>${gives}</small>
    <small class="pips" role="img" aria-label=${bought} title=${bought}>
      ${Array.from({ length: copies }, (_, copy) => html`<i class=${copy < owned ? "bought" : nothing}></i>`)}
    </small>
  </div>`;
}

export const deck = (table) =>
  html`<section class="card stack deck">
    <h2>${table.seat === null ? "Each player's upgrade cards" : "Your upgrade cards"}</h2>
    <div class="upgrades">${Object.keys(CARDS).map((upgrade) => card(table, upgrade))}</div>
  </section>`;
