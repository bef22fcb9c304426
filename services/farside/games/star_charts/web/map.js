// The map as the viewer has charted it. A hex is the target for whatever the steered scout can do there.

import { guard, hexCentre, hexPoints, layers, nothing, offered, piece, play, seatMark, step, svg } from "/v1/board.js";
import { axial, cellsOf, distance, hexName, inWords, readyScouts, steered, survey } from "./chart.js";
import { MARKERS } from "./markers.js";
import { latest } from "./moments.js";

const SIZE = 30;
// The map lies on its side, since every stage is wider than it is high.
const FLAT = { flat: true };
const RIM = hexPoints(SIZE - 3.5, FLAT);
const CORNERS = hexPoints(SIZE - 1.2, FLAT).split(" ").map((corner) => corner.split(",").map(Number));
const centreOf = (view, cell) => hexCentre(...axial(view, cell).reverse(), SIZE, FLAT);

/** Spreads `count` things in a row no wider than `room`, each at most `gap` from the next. */
const spread = (index, count, gap, room) => (index - (count - 1) / 2) * Math.min(gap, room / Math.max(1, count - 1));

export const faceDownArt = (marker, [x, y] = [0, 0]) => svg`<g class="face-down ${marker ? "seen" : ""}"><circle cx=${x} cy=${y} r="13" />
  ${marker ? svg`<g transform="translate(${x} ${y}) scale(0.78)">${MARKERS[marker].art}</g>` : svg`<text x=${x} y=${y + 6}>?</text>`}</g>`;

/** It tints the whole hex, as a badge would crowd what lies there. */
export const secondMarkerArt = (seat) =>
  svg`<g class="second seat-${seat}"><polygon points=${RIM} />${seatMark(seat, 20, 0, 3.6)}</g>`;

/** Your own scouts show their numbers, and the others their seat's shape. */
export const scoutArt = (seat, { number, cargo }, own) => svg`
  ${cargo ? svg`<g class="towed" transform="translate(12 5) scale(0.62)"><circle r="14" />${MARKERS[cargo].art}</g>` : nothing}
  <path class="hull" d="M0-14Q11-6 11 11L0 8-11 11Q-11-6 0-14z" />${own ? svg`<text y="5.5">${number}</text>` : seatMark(seat, 0, 0, 5.4)}`;

function terrainArt({ terrain, claimant }) {
  const scale = [1.3, 0.95, 0.7][Math.min(terrain.length, 3) - 1];
  const claim = svg`<g class="claim seat-${claimant}"><circle r="11" />${seatMark(claimant, 0, 0, 5.5)}</g>`;
  return terrain.map((marker, index) => svg`
    <g class="terrain" transform="translate(${spread(index, terrain.length, 21, 30)} 0) scale(${scale})">
      ${MARKERS[marker].art}${marker === "p" && claimant >= 0 ? claim : nothing}
    </g>`);
}

function contents(hex, struck, centre) {
  const there = `translate(${centre})`;
  if (hex.home >= 0) {
    return svg`<g class="home seat-${hex.home}" transform=${there}><polygon points=${RIM} /><circle r="16" />${seatMark(hex.home, 0, 0, 9)}</g>`;
  }
  const pip = (seat, index) => seatMark(seat, [15, 20, 18, 13][index], -13 + 9 * index, 3.5);
  const [bare, spent] = [!hex.terrain.length, struck ?? hex.spent];
  const hidden = hex.faceDown || (bare && !hex.charted && !spent);
  const placed = svg`<g transform=${there}>${hex.secondMarker ? secondMarkerArt(hex.charters[0]) : nothing}${terrainArt(hex)}
    ${spent ? svg`<g class="spent" transform="scale(1.3)">${MARKERS[spent].art}</g>` : nothing}
    ${hidden && !bare ? svg`<g transform="translate(-15 -7) scale(0.7)">${faceDownArt(hex.faceDown)}</g>` : nothing}
    ${hex.secondMarker ? nothing : svg`<g class="close-up">${hex.charters.map(pip)}</g>`}</g>`;
  return [bare && !spent && !hex.charters.length ? nothing : placed, hidden && bare ? faceDownArt(hex.faceDown, centre) : nothing];
}

function targetAt(table, cell, hex, scout) {
  const { view, offers, draft, seat } = table;
  const [name, about] = [hexName(view, cell), inWords(table, cell, hex)];
  // A hex with something to tell says that, unless it is so near that the refusal is the surprise.
  const isPlain = hex.home < 0 && !hex.terrain.length && !hex.secondMarker && !hex.faceDown && !view.empires.some(({ scouts }) => scouts.some((each) => each.cell === cell));
  const order = (move, from, label, options) =>
    offered(offers, move)
      ? play(move, label, { about, ...options })
      : play(null, name, { about, why: from && (isPlain || distance(view, from.cell, cell) === 1) ? move : null });
  if (view.astray) return order({ kind: "push", cell }, offers.length && view.astray, `Push it to ${name}`);
  if (draft.looking) return order({ kind: "look", scout: scout.number, cell }, scout, `Look at ${name}`);
  const flight = { kind: "fly", scout: scout?.number, cell };
  const waiting = view.empires[seat]?.scouts.filter((each) => each.cell === cell && readyScouts(offers).includes(each.number)) ?? [];
  const next = waiting[(waiting.indexOf(scout) + 1) % waiting.length];
  if (next && next !== scout && !offered(offers, flight)) return step({ scout: next.number }, `Pick scout ${next.number} at ${name}`, { about });
  // A click here may have been meant to pick the scout that waits in the hex, so ask first.
  return order(flight, scout, `Fly scout ${scout?.number} to ${name}`, next && { confirm: true });
}

function hexagon(table, cell, scout, happened) {
  const { view } = table;
  const [hex, name] = [survey(table, cell), hexName(view, cell)];
  const atStake = [view.looking_at, view.astray?.cell, view.ballot?.cell].includes(cell);
  const struck = view.ballot?.cell === cell ? "c" : happened.find((event) => event.cell === cell && ["strikes", "lapses", "read"].includes(event.fate))?.marker;
  const face = `${view.charted[cell]}${hex.faceDown}`;
  // A transform on every hex would make the map much slower to paint.
  const art = () => {
    const [x, y] = centreOf(view, cell);
    const points = CORNERS.map(([dx, dy]) => [x + dx, y + dy]).join(" ");
    return svg`<g ${piece(`hex-${cell}`, { face })}><polygon class="ground" points=${points} />${contents(hex, struck, [x, y])}</g>
      <text class="name close-up" x=${x} y=${y - 16} aria-hidden="true">${name}</text><polygon class="hit" points=${points} />`;
  };
  return svg`<g class="hex ${hex.charted ? "charted" : ""} ${atStake ? "at-stake" : ""}" data-hex=${name} ${targetAt(table, cell, hex, scout)}>
    ${guard([JSON.stringify(hex), struck, face, cell, view.charted.length], art)}
  </g>`;
}

/** A scout that has just been lost stays for this frame, so that it is seen to fly to its end. */
function fleets(table, chosen, happened) {
  const { view } = table;
  const living = view.empires.flatMap(({ scouts }, seat) => scouts.map((scout) => ({ ...scout, seat })));
  const lost = happened.filter(({ kind }) => kind === "scout_lost").map(({ seat, cell, scout }) => ({ seat, cell, number: scout, lost: true }));
  const all = [...living, ...lost];
  const isChosen = ({ seat, number }) => seat === table.seat && number === chosen?.number;
  const draw = (scout) => {
    const { seat, number, cell } = scout;
    const [crowd, [x, y]] = [all.filter((each) => each.cell === cell), centreOf(view, cell)];
    const bare = !view.terrain[cell];
    const beside = !bare && crowd.length === 1;
    const done = !view.over && seat === view.turn && view.moved.includes(number);
    return svg`<g class="scout seat-${seat} ${isChosen(scout) ? "steered" : ""} ${done ? "done" : ""} ${scout.lost ? "lost" : ""}"
        transform="translate(${x + spread(crowd.indexOf(scout), crowd.length, 18, 36) - (beside ? 12 : 0)} ${y + (bare ? 3 : 12)}) scale(${crowd.length > 3 ? 0.8 : bare ? 1.1 : 0.95})"
        ${piece(`scout-${seat}-${number}`)}>
      ${scoutArt(seat, scout, seat === table.seat)}${scout.lost ? svg`<path class="cross" d="M-10-10 10 10M10-10-10 10" />` : nothing}
    </g>`;
  };
  return svg`<g class="fleets" aria-hidden="true">${all.toSorted((a, b) => isChosen(a) - isChosen(b)).map(draw)}</g>`;
}

function course({ view, preview }) {
  if (!["fly", "look", "push"].includes(preview?.kind)) return nothing;
  const from = view.astray ?? view.empires[view.turn].scouts.find(({ number }) => number === preview.scout);
  if (!from) return nothing;
  const goal = centreOf(view, preview.cell);
  return svg`<g class="course"><path class="way" d="M${centreOf(view, from.cell)} ${goal}" />
    ${preview.kind === "look" ? nothing : svg`<g class="scout seat-${view.turn}" transform="translate(${goal})">${scoutArt(view.turn, from, !view.astray)}</g>`}
  </g>`;
}

export function map(table) {
  const { view, offers, draft, players, seat, events } = table;
  const [cells, happened, number] = [cellsOf(view), latest(events), steered(table)];
  const scout = view.empires[seat]?.scouts.find((each) => each.number === number);
  const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => centreOf(view, cell)[axis]));
  const [left, top] = [Math.min(...xs) - SIZE - 3, Math.min(...ys) - SIZE];
  const box = [left, top, Math.max(...xs) + SIZE + 3 - left, Math.max(...ys) + SIZE - top];
  const shown = [view, offers, draft, players];
  const hexes = guard(shown, () => cells.map((cell) => hexagon(table, cell, scout, happened)));
  return layers(box, "The star chart", hexes, [guard(shown, () => fleets(table, scout, happened)), course(table)]);
}
