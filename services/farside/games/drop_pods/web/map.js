// The hex map. Cells are the targets, since a piece is too small for a finger: pieces are only drawn on top.

import { counted, hexCentre, hexPoints, html, look, nothing, play, seatMark, step, svg } from "/v1/board.js";
import { cellName, destination, movesAt, readyTugs, steeredTug, widthOf } from "./flights.js";
import { inWords } from "./goods.js";

const SIZE = 30;
const [HEX, HOME] = [hexPoints(SIZE - 1.5), hexPoints(SIZE - 4.5)];

function axial(view, cell) {
  const { radius } = view.options;
  return [(cell % widthOf(view)) - radius, Math.floor(cell / widthOf(view)) - radius];
}

const centreOf = (view, cell) => hexCentre(...axial(view, cell), SIZE);
const ringOf = ([q, r]) => Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));

/** A canister with a lid in its loader's colour, 26 wide and 38 tall. */
const podArt = (pod) => svg`<g class="pod seat-${pod.colour}">
  <rect class="can" x="-12" y="-6" width="24" height="25" rx="5" />
  <rect class="lid" x="-14" y="-19" width="28" height="18" rx="5" />
  ${seatMark(pod.colour, 0, -10, 6.5)}<text y="14.5">${pod.number}</text>
</g>`;

function tugArt(seat, tug, number) {
  const inTow = (pod, index) => {
    const [x, y] = tug.pods.length > 1 ? [-14 + 22 * index, 15] : [-13, 13];
    return svg`<path class="line" d="M0-6 ${x} ${y}" /><g transform="translate(${x} ${y}) scale(0.66)">${podArt(pod)}</g>`;
  };
  return svg`${tug.pods.map(inTow)}<g transform=${tug.pods.length ? "translate(4 -10) scale(0.9)" : nothing}>
    <path class="hull" d="M-21-15-8-12Q12-15 23 0 12 15-8 12L-21 15-16 0z" />${seatMark(seat, number ? 7 : 1, 0, 7.5)}
    ${number ? svg`<text x="-7" y="5">${number}</text>` : nothing}
  </g>`;
}

/** Where the pieces of a crowded cell stand, and how far they shrink. */
function placing(view, cell, index, crowd) {
  const [x, y] = centreOf(view, cell);
  if (crowd === 1) return `translate(${x} ${y})`;
  const angle = (2 * Math.PI * index) / crowd + (crowd === 2 ? -2.3 : -Math.PI / 2);
  const [spread, scale] = crowd === 2 ? [13, 0.7] : [16, Math.max(0.34, 1 / Math.sqrt(crowd))];
  return `translate(${x + spread * Math.cos(angle)} ${y + spread * Math.sin(angle)}) scale(${scale})`;
}

function pieces(table) {
  const { view } = table;
  const tugs = view.tugs.map((fleet, seat) => fleet.map((tug, index) => ({ ...tug, seat, number: index + 1 })));
  const all = [...tugs.flat(), ...view.adrift];
  const place = (piece) => {
    const crowd = all.filter(({ cell }) => cell === piece.cell);
    return placing(view, piece.cell, crowd.indexOf(piece), crowd.length);
  };
  const tug = (each) => {
    const steered = each.seat === table.seat && each.number === steeredTug(table);
    return svg`<g class="tug seat-${each.seat} ${steered ? "steered" : ""}" transform=${place(each)}>
      ${tugArt(each.seat, each, tugs[each.seat].length > 1 && each.number)}
    </g>`;
  };
  return svg`<g class="pieces" aria-hidden="true">
    ${view.adrift.map((each) => svg`<g transform=${place(each)}>${podArt(each.pod)}</g>`)}
    ${tugs.map((fleet) => svg`<g>${fleet.map(tug)}</g>`)}
  </g>`;
}

function contents({ view, players }, cell) {
  const pod = ({ number, colour, cargo }) =>
    `pod ${number}, loaded by ${players[colour].name}${cargo ? ` with ${inWords(cargo)}` : ""}`;
  const things = view.systems.flatMap(({ home }, seat) => [
    ...(home === cell ? [`${players[seat].name}'s home`] : []),
    ...view.tugs[seat].flatMap((tug, index) =>
      tug.cell === cell ? [[`${players[seat].name}'s tug ${index + 1}`, ...tug.pods.map(pod)].join(" towing ")] : [],
    ),
  ]);
  return [...things, ...view.adrift.filter((each) => each.cell === cell).map((each) => pod(each.pod))];
}

/** A cell stands for what a player most likely means by it. "Fly only" makes every cell a plain flight. */
function targetAt(table, cell) {
  const { view, offers, draft, seat } = table;
  const { deeds, flights } = movesAt(table, cell);
  const playFirst = ([first]) => play(first?.move, first?.label);
  if (draft.passing) return playFirst(flights);
  if (deeds.length > 1) return step({ cell }, `Choose a pod at ${cellName(view, cell)}`, { pressed: draft.cell === cell });
  if (deeds.length) return playFirst(deeds);
  const other = readyTugs(offers).find((tug) => tug !== steeredTug(table) && view.tugs[seat][tug - 1].cell === cell);
  return other ? look({ tug: other }, `Steer tug ${other}`) : playFirst(flights);
}

function hex(table, cell) {
  const { view } = table;
  const [things, name] = [contents(table, cell), cellName(view, cell)];
  const resident = view.systems.findIndex(({ home }) => home === cell);
  const deed = !table.draft.passing && movesAt(table, cell).deeds.length;
  const kinds = `${ringOf(axial(view, cell)) <= 2 ? "inner" : ""} ${deed ? "deed" : ""}`;
  return svg`<g class="cell ${kinds}" transform="translate(${centreOf(view, cell)})" ${targetAt(table, cell)}>
    ${things.length ? svg`<title>${name}: ${things.join("; ")}</title>` : nothing}
    <polygon class="hit" points=${HEX} />
    ${resident < 0 ? nothing : svg`<g class="home seat-${resident} ${things.length > 1 ? "docked" : ""}"><polygon points=${HOME} />${seatMark(resident, 0, -5, 10)}<text y="17">home</text></g>`}
    ${things.length ? nothing : svg`<text class="name" y="4" aria-hidden="true">${name}</text>`}
  </g>`;
}

function course({ view, preview }) {
  const tug = preview?.tug && view.tugs[view.turn][preview.tug - 1];
  const goal = tug ? destination(view, preview) : undefined;
  if (goal === undefined) return nothing;
  return svg`<g class="course"><path d="M${centreOf(view, tug.cell)} ${centreOf(view, goal)}" />
    <g class="tug seat-${view.turn}" transform="translate(${centreOf(view, goal)})">${tugArt(view.turn, { pods: [] })}</g>
  </g>`;
}

export function map(table) {
  const { view } = table;
  const { radius } = view.options;
  const cells = Array.from({ length: widthOf(view) ** 2 }, (_, cell) => cell).filter((cell) => ringOf(axial(view, cell)) <= radius);
  const [x, y] = [hexCentre(radius + 0.6, 0, SIZE)[0], hexCentre(0, radius, SIZE)[1] + SIZE + 6];
  return html`<svg class="map" viewBox="${-x} ${-y} ${2 * x} ${2 * y}" role="group"
    aria-label="The map, with ${counted(view.adrift.length, "pod")} adrift">
    ${cells.map((cell) => hex(table, cell))}${pieces(table)}${course(table)}
  </svg>`;
}
