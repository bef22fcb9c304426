// Star Charts' board: the map, and beside it the decision in hand, the empires and a key.

import { counted, html, nothing, seatMark, who } from "/v1/board.js";
import { cellsOf, survey } from "./chart.js";
import { faceDownArt, map, secondMarkerArt } from "./map.js";
import { MARKERS, icon } from "./markers.js";
import { orders } from "./orders.js";

const POINTS = { p: 3, m: 2, w: 4, d: 4 };
const CHARTS = { "second-marker": "Second markers", shared: "Shared charts", private: "Private charts" };

function empire(table, { scouts, credits, technology, planets, delivered, machines }, seat) {
  const prizes = [..."p".repeat(planets.length), ...delivered, ..."d".repeat(machines)];
  const points = prizes.reduce((sum, marker) => sum + POINTS[marker], 0);
  const tally = (marker) => {
    const count = prizes.filter((each) => each === marker).length;
    return count ? html`<span class="haul">${icon(marker)}×${count}</span>` : nothing;
  };
  return html`<li class="card empire seat-${seat}">
    <div class="row spread">${who(table, seat)}<b class="points">${counted(points, "point")}</b></div>
    <div class="row means">
      <span class="muted">${counted(credits, "credit")}, ${counted(scouts.length, "scout")}${technology ? ", technology" : ""}</span>
      ${Object.keys(POINTS).map(tally)}
    </div>
  </li>`;
}

/** Explains only what is on the viewer's chart. */
function key(table) {
  const hexes = cellsOf(table.view).map((cell) => survey(table, cell));
  const shown = new Set(hexes.flatMap((hex) => [...hex.terrain, hex.faceDown, hex.spent]));
  const marked = hexes.find((hex) => hex.charters.length);
  const seen = hexes.find((hex) => hex.faceDown);
  const line = (art, title, does) =>
    html`<li><svg class="icon" viewBox="-15 -15 30 30" aria-hidden="true">${art}</svg><span><b>${title}</b> ${does}</span></li>`;
  return html`<details class="card key" open><summary>Key</summary><ul>
    ${line(faceDownArt(null), "Uncharted", "First step only, and you stop.")}
    ${seen ? line(faceDownArt(seen.faceDown), "Face down", table.allSeeing ? "Not yet flipped." : "You have seen it, and it isn't flipped.") : nothing}
    ${marked?.secondMarker ? line(secondMarkerArt(marked.charters[0]), "Second marker", "Charted for that player alone. The next explorer flips it.") : nothing}
    ${marked && !marked.secondMarker ? line(seatMark(marked.charters[0], 0, 0, 6), "Charted", "That player knows what is here.") : nothing}
    ${Object.entries(MARKERS).map(([marker, { art, title, does }]) => (shown.has(marker) ? line(art, title, does) : nothing))}
  </ul></details>`;
}

export default function board(table) {
  const { view } = table;
  return html`<div class="layout">
    <div class="space">
      <div class="calendar"><b>Round ${view.round} of ${view.options.rounds}</b><small class="muted">${CHARTS[view.options.charts]}</small></div>
      ${map(table)}
    </div>
    <div class="column">
      ${orders(table)}
      <ul class="empires">${view.empires.map((each, seat) => empire(table, each, seat))}</ul>
      ${key(table)}
    </div>
  </div>`;
}
