// The map as the viewer has charted it. A hex is the target for whatever the steered scout can do there.

import { hexCentre, hexPoints, html, look, matching, nothing, offered, play, seatMark, svg } from "/v1/board.js";
import { axial, cellsOf, hexName, inWords, readyScouts, steered, survey } from "./chart.js";
import { MARKERS } from "./markers.js";

const SIZE = 30;
const [HEX, HOME] = [hexPoints(SIZE - 1.2), hexPoints(SIZE - 4)];
const centreOf = (view, cell) => hexCentre(...axial(view, cell), SIZE);

/** Spreads `count` things in a row no wider than `room`, each at most `gap` from the next. */
const spread = (index, count, gap, room) => (index - (count - 1) / 2) * Math.min(gap, room / Math.max(1, count - 1));

export const faceDownArt = (marker) => svg`<g class="face-down ${marker ? "seen" : ""}"><circle r="13" />
  ${marker ? svg`<g transform="scale(0.78)">${MARKERS[marker].art}</g>` : svg`<text y="6">?</text>`}</g>`;

export const secondMarkerArt = (seat) =>
  svg`<g class="second seat-${seat}"><rect x="-7.5" y="-7.5" width="15" height="15" rx="3" />${seatMark(seat, 0, 0, 5)}</g>`;

export const scoutArt = (seat, { number, cargo }) => svg`
  ${cargo ? svg`<g class="towed" transform="translate(9 8) scale(0.5)"><circle r="14" />${MARKERS[cargo].art}</g>` : nothing}
  <path class="hull" d="M0-13Q9-6 10 9L0 6.5-10 9Q-9-6 0-13z" />${seatMark(seat, 0, -9, 4.6)}<text y="5">${number}</text>`;

function terrainArt({ terrain, claimant }) {
  const scale = [1.15, 0.85, 0.65][Math.min(terrain.length, 3) - 1];
  const claim = svg`<g class="claim seat-${claimant}"><circle r="12" />${seatMark(claimant, -11, 6, 5.5)}</g>`;
  return terrain.map((marker, index) => svg`
    <g transform="translate(${spread(index, terrain.length, 22, 32)} 1) scale(${scale})">
      ${MARKERS[marker].art}${marker === "p" && claimant >= 0 ? claim : nothing}
    </g>`);
}

function contents(hex) {
  if (hex.home >= 0) {
    return svg`<g class="home seat-${hex.home}"><polygon points=${HOME} />${seatMark(hex.home, 0, -4, 8)}</g>`;
  }
  const pip = (seat, index) => seatMark(seat, 19 - 8.5 * (index > 1), -11 + 9 * (index % 2), 3.8);
  const corner = hex.terrain.length ? "translate(-17 -12) scale(0.62)" : "translate(0 1)";
  return svg`${terrainArt(hex)}
    ${hex.spent ? svg`<g class="spent">${MARKERS[hex.spent].art}</g>` : nothing}
    ${hex.charted ? nothing : svg`<g transform=${corner}>${faceDownArt(hex.faceDown)}</g>`}
    ${hex.secondMarker ? svg`<g transform="translate(17 -12)">${secondMarkerArt(hex.charters[0])}</g>` : hex.charters.map(pip)}`;
}

function targetAt(table, cell) {
  const { view, offers, draft, seat } = table;
  const [scout, name] = [steered(table), hexName(view, cell)];
  const about = `${name} (${inWords(table, cell)})`;
  if (view.astray) return play(offered(offers, { kind: "push", cell }), `Push it to ${about}`);
  if (view.looking_at === cell) return play(offered(offers, { kind: "reveal" }), `Reveal ${name}`);
  if (draft.looking) return play(offered(offers, { kind: "look", scout, cell }), `Look at ${about}`);
  const here = (view.empires[seat]?.scouts ?? []).filter((each) => each.cell === cell).map(({ number }) => number);
  const waiting = here.filter((number) => readyScouts(offers).includes(number));
  const flight = scout && offered(offers, { kind: "fly", scout, cell });
  // A click here may have been meant to pick the scout that waits in the hex, so ask first.
  if (flight) return play(flight, `Fly scout ${scout} to ${about}`, waiting.length ? { confirm: true } : {});
  if (waiting.length && !waiting.includes(scout)) return look({ scout: waiting[0] }, `Steer scout ${waiting[0]} at ${name}`);
  const [hook] = here.flatMap((number) => matching(offers, { kind: "hook", scout: number }));
  return play(hook, hook && `Hook the ${MARKERS[hook.cargo].title} at ${name}`);
}

function hexagon(table, cell) {
  const { view } = table;
  const [hex, name] = [survey(table, cell), hexName(view, cell)];
  const atStake = [view.looking_at, view.astray?.cell, view.ballot?.cell].includes(cell);
  return svg`<g class="hex ${hex.charted ? "charted" : ""} ${atStake ? "at-stake" : ""}" data-hex=${name}
      transform="translate(${centreOf(view, cell)})" ${targetAt(table, cell)}>
    <title>${name}: ${inWords(table, cell)}</title><polygon class="hit" points=${HEX} />
    ${contents(hex)}<text class="name" y="-16" aria-hidden="true">${name}</text>
  </g>`;
}

function fleets(table) {
  const { view, offers, draft } = table;
  const all = view.empires.flatMap(({ scouts }, seat) => scouts.map((scout) => ({ ...scout, seat })));
  const piece = (scout) => {
    const crowd = all.filter(({ cell }) => cell === scout.cell);
    const [[x, y], own] = [centreOf(view, scout.cell), scout.seat === table.seat];
    const chosen = own && scout.number === steered(table);
    const waits = own && !chosen && !draft.looking && readyScouts(offers).includes(scout.number);
    const done = !view.over && scout.seat === view.turn && view.moved.includes(scout.number);
    return svg`<g class="scout seat-${scout.seat} ${chosen ? "steered" : ""} ${done ? "done" : ""}"
        transform="translate(${x + spread(crowd.indexOf(scout), crowd.length, 17, 38)} ${y + 18}) scale(${crowd.length > 3 ? 0.72 : 0.92})"
        ${look(waits && { scout: scout.number }, `Pick scout ${scout.number}`)}>
      ${scoutArt(scout.seat, scout)}
    </g>`;
  };
  return all.map(piece);
}

function course({ view, preview }) {
  if (!["fly", "look", "push"].includes(preview?.kind)) return nothing;
  const from = view.astray ?? view.empires[view.turn].scouts.find(({ number }) => number === preview.scout);
  if (!from) return nothing;
  const goal = centreOf(view, preview.cell);
  return svg`<g class="course"><path class="way" d="M${centreOf(view, from.cell)} ${goal}" />
    ${preview.kind === "look" ? nothing : svg`<g class="scout seat-${view.turn}" transform="translate(${goal})">${scoutArt(view.turn, { number: from.number ?? from.scout })}</g>`}
  </g>`;
}

export function map(table) {
  const { view } = table;
  const cells = cellsOf(view);
  const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => centreOf(view, cell)[axis]));
  const [left, top] = [Math.min(...xs) - SIZE, Math.min(...ys) - SIZE - 4];
  const box = [left, top, Math.max(...xs) + SIZE - left, Math.max(...ys) + SIZE + 4 - top];
  return html`<svg class="map" viewBox=${box.join(" ")} role="group" aria-label="The star chart">
    ${cells.map((cell) => hexagon(table, cell))}${fleets(table)}${course(table)}
  </svg>`;
}
