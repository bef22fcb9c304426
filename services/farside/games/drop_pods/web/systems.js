// What each player has, and the secrets that this viewer has been told.

import { badge, counted, html, nothing, who } from "/v1/board.js";
import { CARDS, copiesOwned } from "./cards.js";
import { cellName, podsOnMap } from "./flights.js";
import { counts, cubes, RESOURCES, tally } from "./goods.js";

function system(table, seat) {
  const { view, allSeeing } = table;
  const own = view.systems[seat];
  const tag = (shown, words) => (shown ? html`<span class="tag strong">${words}</span>` : nothing);
  const owned = Object.entries(CARDS).map(([upgrade, [title]]) => {
    const copies = copiesOwned(own, upgrade);
    return copies ? html`<span class="tag">${title}${copies > 1 ? ` ×${copies}` : ""}</span>` : nothing;
  });
  return html`<li class="card stack system seat-${seat}">
    <div class="row tight spread">${who(table, seat)}<b class="points">${counted(own.points, "point")}</b></div>
    <small class="muted">
      Speed ${own.speed} · room ${own.room} · weapons ${own.weapons}<br />
      ${view.stocks[seat] ? html`Stock ${cubes(view.stocks[seat])}` : `${own.stock_size} in stock`} ·
      ${counted(view.in_bag[seat], "pod")} in the bag
    </small>
    ${allSeeing && view.bag[seat]?.length ? html`<div class="row loads">${view.bag[seat].map(cubes)}</div>` : nothing}
    <div class="row tags">
      ${tag(view.round && seat === view.start, "Start marker")}${tag(seat === view.next_start, "Starts next")}
      ${tag(view.resigned.includes(seat), "Left the match")}${owned}
    </div>
  </li>`;
}

export const systems = (table) => html`<ul class="systems">${table.players.map((_, seat) => system(table, seat))}</ul>`;

export const stock = ({ view, seat }) =>
  html`<section class="card stack stock"><h2>Your stock</h2>${counts((resource) => tally(view.stocks[seat], resource))}</section>`;

export function ownLoads({ view, seat }) {
  if (!view.loads[seat].length) return nothing;
  return html`<section class="card stack sent">
    <h2>${badge(seat)} What you have loaded</h2>
    <div class="row loads">${view.loads[seat].map(cubes)}</div>
    <small class="muted">A pod with your lid is any one of these. Those that you open come off the list.</small>
  </section>`;
}

export function wholeTruth({ view }) {
  const pod = ({ pod, cell }) =>
    html`<li class="row spread"><span>${badge(pod.colour)} Pod ${pod.number} at ${cellName(view, cell)}</span>${cubes(pod.cargo)}</li>`;
  const pods = podsOnMap(view).toSorted((a, b) => a.pod.number - b.pod.number);
  return html`<section class="card stack truth">
    <h2>The supply</h2>
    ${counts((resource) => view.supply[Object.keys(RESOURCES).indexOf(resource)])}
    ${pods.length ? html`<h2>Inside the pods</h2><ul>${pods.map(pod)}</ul>` : nothing}
  </section>`;
}
