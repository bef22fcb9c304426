// The upgrade cards, as they are printed. Whether one can be bought is up to the offers.

import { counted, explain, html, nothing, offered, piece, play, step } from "/v1/board.js";
import { CARD_ART } from "./card-art.js";
import { cargoWith, cube, cubes, inWords, tally } from "./goods.js";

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

/** For a card that has room for one line. The star is the seats' sign for points. */
const BRIEF = {
  farming_complex: "★1 + Populations",
  nebula_theater: "★3, go first once",
  trading_post: "★1, trade per pod",
  weapons: "+1 to steal pods",
};

const MORE = {
  farming_complex: "1 point, and 1 more for each Population that you own.",
  nebula_theater: "3 points. Once, you may claim the start of the next round.",
  trading_post: "1 point. For each pod that you open later, you may offer a trade.",
  new_tug: "Another tug, which starts at home next turn.",
  speed: "Each of your tugs flies one cell farther, from next turn.",
  towing: "Each of your tugs has room for one more pod.",
  weapons: "One weapons level. You can steal pods from rivals with fewer.",
};

export const effect = (upgrade) => MORE[upgrade] ?? `${CARDS[upgrade][3]}.`;
export const copiesOwned = (system, upgrade) => system.upgrades.filter((each) => each === upgrade).length;

/** While a pod is being loaded, a card fills it with its cost. */
function target({ view, offers }, upgrade, soldOut) {
  const [title, cost] = CARDS[upgrade];
  const [move, about] = [{ kind: "buy", upgrade }, `${effect(upgrade)} It costs ${inWords(cost)}.`];
  const cargo = cost.slice(0, 3);
  if (!soldOut && cargoWith(offers, cargo)) return step({ cargo }, `Pack for ${title}`, { about: effect(upgrade) });
  const buying = offers.length && view.step === "buy";
  return play(offered(offers, move), buying ? `Buy ${title}` : title, { about, why: buying ? move : null });
}

function card(table, upgrade) {
  const { view, seat } = table;
  const [title, cost, copies, gives] = CARDS[upgrade];
  const owned = copiesOwned(view.systems[seat], upgrade);
  const price = (resource, place) =>
    cube(resource, view.round && tally(cost.slice(0, place + 1), resource) > tally(view.stocks[seat], resource) ? "lacking" : "");
  return html`<button class="upgrade ${gives.includes("point") ? "scores" : "equips"} ${owned === copies ? "sold-out" : ""}"
      ${target(table, upgrade, owned === copies)} ${piece(`card-${upgrade}`, { face: owned })}>
    <b>${title}</b>
    <svg class="art" viewBox="0 0 24 24" aria-hidden="true"><path d=${CARD_ART[upgrade]} /></svg>
    <span class="price">
      <span class="cubes" role="img" aria-label=${inWords(cost)}>${[...cost].map(price)}</span>
      <span class="pips" role="img" aria-label="${owned} of ${copies} bought">
        ${Array.from({ length: copies }, (_, copy) => html`<i class=${copy < owned ? "bought" : nothing}></i>`)}
      </span>
    </span>
    <small><span class="brief">${BRIEF[upgrade] ?? gives}</span><span class="full">${gives}</span></small>
  </button>`;
}

function aside({ view, seat, you }) {
  const opened = view.delivered_by === seat && view.turn === seat && view.step !== "move";
  const [title, heaps, about] = opened
    ? ["Just opened", view.delivered.map(({ cargo }) => cargo), "What your pods held. It is in your stock now."]
    : [seat === you ? "Your pods" : "Their pods", view.loads[seat], "What you have loaded. A pod with your lid is any one of these."];
  const [shown, more] = [heaps.slice(-3), heaps.length - 3];
  return html`<div class="aside ${opened ? "opened" : ""}" ${explain(about)}>
    <b>${title}</b><span class="loads">${shown.length ? shown.map(cubes) : "None yet"}${more > 0 ? counted(more, "other") : nothing}</span>
  </div>`;
}

/** Every card keeps its place all match, so that none slides under the pointer. */
export const deck = (table) =>
  html`<div class="deck" role="group" aria-label="Your upgrade cards">
    ${Object.keys(CARDS).map((upgrade) => card(table, upgrade))}${aside(table)}
  </div>`;
