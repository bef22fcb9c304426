// What each player has, and the secrets that this viewer has been told.

import { badge, counted, explain, html, nothing, piece, who } from "/v1/board.js";
import { CARDS, copiesOwned, effect } from "./cards.js";
import { cellName, podsOnMap } from "./flights.js";
import { cubes, RESOURCES, tiles } from "./goods.js";

export function seatLine({ view }, seat) {
  const { points, stock_size } = view.systems[seat];
  const words = `${counted(points, "point")}, and ${counted(stock_size, "resource")} in stock.`;
  return html`<span class="tally" role="img" aria-label=${words} ${explain(words)}>
    <b ${piece(`points-${seat}`, { face: points })}>★${points}</b><i></i>${stock_size}
  </span>`;
}

function system(table, seat) {
  const { view, allSeeing } = table;
  const own = view.systems[seat];
  const tag = (shown, words) => (shown ? html`<span class="tag strong">${words}</span>` : nothing);
  const owned = Object.entries(CARDS).map(([upgrade, [title]]) => {
    const copies = copiesOwned(own, upgrade);
    return copies ? html`<span class="tag" ${explain(effect(upgrade))}>${title}${copies > 1 ? ` ×${copies}` : ""}</span>` : nothing;
  });
  return html`<li class="system seat-${seat}">
    <div class="row tight spread">${who(table, seat)}<small class="muted">speed ${own.speed} · room ${own.room} · weapons ${own.weapons}</small></div>
    <div class="row tags">
      ${tag(view.round && seat === view.start, "Started this round")}${tag(seat === view.next_start, "Starts next")}${owned}
      <small class="muted">${counted(view.in_bag[seat], "pod")} in the bag</small>
      ${allSeeing ? view.bag[seat]?.map((cargo) => html`<span class="loads">${cubes(cargo)}</span>`) : nothing}
      ${allSeeing && view.stocks[seat] ? html`<small class="muted">Stock ${cubes(view.stocks[seat])}</small>` : nothing}
    </div>
  </li>`;
}

const ownLoads = ({ view, seat }) => html`<section class="sent">
  <h2>A pod with your lid is one of these</h2><div class="loads">${view.loads[seat].map(cubes)}</div>
</section>`;

function wholeTruth({ view }) {
  const pod = ({ pod, cell }) =>
    html`<li class="row spread"><span>${badge(pod.colour)} Pod ${pod.number} at ${cellName(view, cell)}</span>${cubes(pod.cargo)}</li>`;
  const pods = podsOnMap(view).sort((a, b) => a.pod.number - b.pod.number);
  const left = (resource) => view.supply[Object.keys(RESOURCES).indexOf(resource)];
  return html`<section class="truth">
    <h2>The supply</h2><div class="tiles">${tiles((_, face) => html`<div class="tile">${face}</div>`, left)}</div>
    ${pods.length ? html`<h2>Inside the pods</h2><ul>${pods.map(pod)}</ul>` : nothing}
  </section>`;
}

const priceList = () => html`<section><h2>Each player's cards</h2><ul>
  ${Object.values(CARDS).map(([title, cost, , gives]) => html`<li class="row tight spread"><span>${title} <small class="muted">${gives}</small></span>${cubes(cost)}</li>`)}
</ul></section>`;

export function details(table) {
  const { view, seat, allSeeing } = table;
  const gone = [...view.run_out].map((resource) => RESOURCES[resource].many).join(", ");
  return html`<div class="holdings">
    ${seat !== null && view.loads[seat].length ? ownLoads(table) : nothing}
    <ul>${table.players.map((_, each) => system(table, each))}</ul>
    <small class="muted">${gone ? `The supply is out of ${gone}.` : "The match ends five rounds after a resource runs out."}</small>
    ${allSeeing ? wholeTruth(table) : nothing}${seat === null ? priceList() : nothing}
  </div>`;
}
