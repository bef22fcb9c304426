// The hex map. Cells are the targets, since a piece is too small for a finger: pieces are only drawn on top.

import { counted, explain, guard, hexCentre, hexPoints, layers, look, nothing, offered, piece, play, seatMark, step, svg } from "/v1/board.js";
import { cellName, deeds, destination, podsOnMap, readyTugs, steeredTug, widthOf } from "./flights.js";
import { inWords } from "./goods.js";

const SIZE = 30;
const HOME = hexPoints(SIZE - 4.5);
const CORNERS = hexPoints(SIZE - 1.5).split(" ").map((corner) => corner.split(",").map(Number));

function axial(view, cell) {
  const { radius } = view.options;
  return [(cell % widthOf(view)) - radius, Math.floor(cell / widthOf(view)) - radius];
}

const centreOf = (view, cell) => hexCentre(...axial(view, cell), SIZE);
const ringOf = ([q, r]) => Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));

/** A canister with a lid in its loader's colour, 28 wide and 38 tall. */
export const podArt = (pod) => svg`<g class="pod seat-${pod.colour}">
  <rect class="can" x="-12" y="-6" width="24" height="25" rx="5" />
  <rect class="lid" x="-14" y="-19" width="28" height="18" rx="5" />
  ${seatMark(pod.colour, 0, -10, 6.5)}<text y="14.5">${pod.number}</text>
</g>`;

const tugArt = (seat, number) => svg`
  <path class="hull" d="M-21-15-8-12Q12-15 23 0 12 15-8 12L-21 15-16 0z" />${seatMark(seat, number ? 7 : 1, 0, 7.5)}
  ${number ? svg`<text x="-7" y="5">${number}</text>` : nothing}`;

/** Where the pieces of a crowded cell stand, and how far they shrink. */
function placing(view, cell, index, crowd) {
  const [x, y] = centreOf(view, cell);
  if (crowd === 1) return `translate(${x} ${y}) scale(1.12)`;
  const angle = (2 * Math.PI * index) / crowd + (crowd === 2 ? -2.3 : -Math.PI / 2);
  const [spread, scale] = crowd === 2 ? [13, 0.78] : [16, Math.max(0.34, 1.1 / Math.sqrt(crowd))];
  return `translate(${x + spread * Math.cos(angle)} ${y + spread * Math.sin(angle)}) scale(${scale})`;
}

function pieces(table) {
  const { view } = table;
  const tugs = view.tugs.flatMap((fleet, seat) => fleet.map((tug, index) => ({ ...tug, seat, number: index + 1 })));
  const all = [...tugs, ...view.adrift];
  const place = (each) => {
    const crowd = all.filter(({ cell }) => cell === each.cell);
    return placing(view, each.cell, crowd.indexOf(each), crowd.length);
  };
  const tug = (each) => {
    const steered = each.seat === table.seat && each.number === steeredTug(table);
    return svg`<g class="tug seat-${each.seat} ${steered ? "steered" : ""}" ${piece(`tug-${each.seat}-${each.number}`)}
      transform="${place(each)} ${each.pods.length ? "translate(4 -10) scale(0.9)" : ""}">${tugArt(each.seat, view.tugs[each.seat].length > 1 && each.number)}</g>`;
  };
  const inTow = (each) => each.pods.map((pod, index) => [pod, `${place(each)} translate(${-12 + 21 * index} 12) scale(0.7)`]);
  const pods = [...view.adrift.map((each) => [each.pod, place(each)]), ...tugs.flatMap(inTow)].sort(([a], [b]) => a.number - b.number);
  return svg`<g class="pieces" aria-hidden="true">${tugs.map(tug)}
    ${pods.map(([pod, transform]) => svg`<g transform=${transform} ${piece(`pod-${pod.number}`, { from: "bag" })}>${podArt(pod)}</g>`)}
  </g>`;
}

/** Sentences on all that is in each cell that isn't empty. */
function contents({ view, players, you: viewer }) {
  const said = new Map();
  const say = (cell, words) => said.set(cell, [...(said.get(cell) ?? []), words]);
  const whose = (seat) => (seat === viewer ? "Your" : `${players[seat].name}'s`);
  for (const { pod, cell, seat } of podsOnMap(view)) {
    const loader = pod.colour === viewer ? "you" : players[pod.colour].name;
    say(cell, `Pod ${pod.number}, ${seat === undefined ? "" : "in tow, "}loaded by ${loader}${pod.cargo ? ` with ${inWords(pod.cargo)}` : ""}.`);
  }
  view.systems.forEach(({ home, speed, room, weapons }, seat) => {
    for (const cell of new Set(view.tugs[seat].map((tug) => tug.cell))) {
      say(cell, `${whose(seat)} tug: speed ${speed}, room ${room}, weapons ${weapons}.`);
    }
    say(home, seat === viewer ? "Your home, where you open pods." : `${whose(seat)} home, closed to rivals.`);
  });
  return said;
}

/** What a player most likely wanted of a cell that can't be chosen, or null if they only wanted to know what is there. */
function wish({ view, offers, draft, seat }, tug, cell, occupied) {
  if (!offers.length || view.step !== "move") return null;
  const own = view.tugs[seat][tug - 1];
  const prize = !draft.passing && podsOnMap(view).find((each) => each.cell === cell && each.seat !== seat);
  if (prize) return { kind: prize.seat === undefined ? "hook" : "steal", tug, pod: prize.pod.number };
  if (cell === view.systems[seat].home && own.pods.length) return { kind: "deliver", tug };
  return occupied ? null : { kind: "fly", tug, cell };
}

/** A cell stands for what a player most likely means by it. "Fly only" makes every cell a plain flight. */
function targetAt(table, cell, here, things) {
  const { view, offers, draft, seat } = table;
  const [tug, name] = [steeredTug(table), cellName(view, cell)];
  const about = things?.join(" ") ?? (ringOf(axial(view, cell)) <= 2 ? "Most pods land in these lighter cells." : "Empty space.");
  if (here.length > 1) return step({ cell }, `Choose a pod at ${name}`, { about });
  if (here.length) return play(here[0].move, here[0].label, { about });
  const other = !draft.passing && readyTugs(offers).find((each) => each !== tug && view.tugs[seat][each - 1].cell === cell);
  if (other) return look({ tug: other }, `Steer tug ${other}`, { about });
  const flight = tug && offered(offers, { kind: "fly", tug, cell });
  return flight ? play(flight, `Fly to ${name}`, { about }) : play(null, name, { about, why: wish(table, tug ?? 1, cell, things) });
}

function hex(table, cell, within, things) {
  const { view, draft } = table;
  const resident = view.systems.findIndex(({ home }) => home === cell);
  const here = within.filter((deed) => deed.cell === cell && !(draft.passing && deed.move.pod));
  const kinds = `${ringOf(axial(view, cell)) <= 2 ? "inner" : ""} ${here.length ? "deed" : ""}`;
  // A transform on every cell would make the map much slower to paint.
  const [x, y] = centreOf(view, cell);
  return svg`<g class="cell ${kinds}" data-cell=${cellName(view, cell)} ${targetAt(table, cell, here, things)}>
    <polygon class="hit" points=${CORNERS.map(([dx, dy]) => [x + dx, y + dy]).join(" ")} />
    ${resident < 0 ? nothing : svg`<g class="home seat-${resident}" transform="translate(${x} ${y})"><polygon points=${HOME} /><circle r="17" />${seatMark(resident, 0, 0, 10)}</g>`}
    ${things ? nothing : svg`<text class="name" x=${x} y=${y + 5} aria-hidden="true">${cellName(view, cell)}</text>`}
  </g>`;
}

function course({ view, preview }) {
  const tug = preview?.tug && view.tugs[view.turn][preview.tug - 1];
  const goal = tug ? destination(view, preview) : undefined;
  if (goal === undefined) return nothing;
  return svg`<g class="course"><path d="M${centreOf(view, tug.cell)} ${centreOf(view, goal)}" />
    ${preview.pod ? nothing : svg`<g class="tug seat-${view.turn}" transform="translate(${centreOf(view, goal)})">${tugArt(view.turn)}</g>`}
  </g>`;
}

function bag({ in_bag, options }, [x, y]) {
  const count = in_bag.reduce((sum, each) => sum + each);
  return svg`<g class="bag" transform="translate(${x} ${y}) scale(${options.radius / 5})" ${piece("bag")}
      ${explain(`The warp bag holds ${counted(count, "pod")}. One lands at random as each round starts.`)}>
    <circle r="30" /><circle class="swirl" r="24" /><text y="8">${count}</text><text class="caption" y="-36">warp bag</text>
  </g>`;
}

export function map(table) {
  const { view, offers, draft, settings, players } = table;
  const { radius } = view.options;
  const cells = Array.from({ length: widthOf(view) ** 2 }, (_, cell) => cell).filter((cell) => ringOf(axial(view, cell)) <= radius);
  const [x, y] = [hexCentre(radius + 0.6, 0, SIZE)[0], hexCentre(0, radius, SIZE)[1] + SIZE + 4];
  const shown = [view, offers, draft, settings, players];
  const hexes = () => {
    const [within, said] = [deeds(table), contents(table)];
    return cells.map((cell) => hex(table, cell, within, said.get(cell)));
  };
  const afloat = guard(shown, () => [bag(view, [11 * radius - x, 12.5 * radius - y]), pieces(table)]);
  const label = `The map, with ${counted(view.adrift.length, "pod")} adrift`;
  return layers([-x, -y, 2 * x, 2 * y], label, guard(shown, hexes), [afloat, course(table)]);
}
