// The sky: tiles, their dots and paths, the telescopes, and the steps on offer.

import { explain, guard, hexPoints, layers, nothing, piece, play, seatMark, svg } from "/v1/board.js";
import { compass, dotPoint, extent, placeOf, siteOf, sitePoint, START, STEP, TILE_RADIUS, tileCentre, tileLetter } from "./geometry.js";
import { image } from "./images.js";

const MARGIN = 8;
const LEAST_WIDTH = 440;
const HEX = hexPoints(TILE_RADIUS - 1.5);
const SPARK = "m0-10 3 7 7 3-7 3-3 7-3-7-7-3 7-3z";
const VERBS = { step: "Step", vote: "Vote to start", pick_first_step: "Everyone starts" };

const isTurned = (view, place) => view.turned.includes(place);
const line = (kind, from, to) => svg`<path class=${kind} d="M${from}L${to}" />`;
// A transform on every dot would make the sky much slower to paint.
const spot = (kind, [x, y]) => svg`<circle class=${kind} r="3.6" cx=${x} cy=${y} />`;
export const telescopeOf = (view, seat) => view.telescopes[seat] ?? view.telescopes[0];
export const telescopeKey = (view, seat) => `telescope-${view.telescopes.length > 1 ? seat : 0}`;
export const wayKey = ({ dot }) => `way-${dot}`;
export const ways = ({ offers }) => offers.filter((move) => move.kind in VERBS);

const isFaceDown = (view, dot) => dot !== START && !isTurned(view, placeOf(dot));
export const isYellow = (view, dot) => view.tiles[placeOf(dot)]?.dots[siteOf(dot)] === "*";
export const wayNote = (view, dot) => (isFaceDown(view, dot) ? `tile ${tileLetter(placeOf(dot))}` : isYellow(view, dot) ? "★" : "");

export function wayLabel(view, { kind, dot }) {
  const where = isFaceDown(view, dot) ? `, onto tile ${tileLetter(placeOf(dot))}` : isYellow(view, dot) ? ", to a yellow star" : "";
  return `${VERBS[kind]} ${compass(view, view.trail.at(-1) ?? START, dot)}${where}`;
}

function pathsAndDots({ dots, paths }) {
  const ends = (path) => [...path].map((letter) => sitePoint(letter.charCodeAt(0) - 97));
  const dot = (mark, site) => {
    if (mark === "*") return svg`<path class="yellow" d="M${sitePoint(site)}${SPARK}" ${explain("A yellow star. End your move here to draw a discovery.")} />`;
    return mark === "o" ? spot("dot", sitePoint(site)) : nothing;
  };
  const lines = paths.split(" ").map((path) => `M${ends(path).join("L")}`);
  return [svg`<path class="path" d=${lines.join("")} />`, [...dots].map(dot)];
}

function tileAt({ view }, place) {
  const [tile, letter, turned] = [view.tiles[place], tileLetter(place), isTurned(view, place)];
  const face = () => svg`<g class="face">
    <polygon class="ground" points=${HEX} />${image(tile)}${pathsAndDots(tile)}
    <text class="letter" y="-60">${letter}</text>
  </g>`;
  const about = tile ? `${tile.name}${turned ? "" : ", face down"}. ${tile.text}` : `Tile ${letter} is face down. Step onto it to turn it over.`;
  return svg`<g class="tile ${turned ? "" : "down"}" transform="translate(${tileCentre(view, place)})" ${explain(about)}>
    <g ${piece(`tile-${place}`, { face: String(turned) })}>
      ${turned ? nothing : svg`<polygon class="back" points=${HEX} /><text class="big ${tile ? "faint" : ""}" y="12">${letter}</text>`}
      ${tile ? face() : svg`<polygon class="mirror" points=${hexPoints(TILE_RADIUS / 2)} />`}
    </g>
  </g>`;
}

/** A line between the middles of each two sides that touch. */
function bridges(view) {
  const places = [START, ...view.cells.keys()];
  const open = (place) => place === START || isTurned(view, place);
  return places.flatMap((one) =>
    places.map((other) => {
      const [[x, y], [farX, farY]] = [tileCentre(view, one), tileCentre(view, other)];
      if (!open(one) || one === other || Math.hypot(farX - x, farY - y) > 5.5 * STEP) return nothing;
      const along = (steps) => [x + ((farX - x) * steps) / 5, y + ((farY - y) * steps) / 5];
      const stub = open(other) ? nothing : spot("stub", along(3));
      return [line("path", along(one === START ? 0 : 2), along(open(other) ? 2.5 : 2.87)), stub];
    }),
  );
}

function stepTarget(table, move) {
  const { view } = table;
  const hidden = isFaceDown(view, move.dot);
  const about = hidden ? "Stepping onto a tile turns it over." : "A move never comes back to a dot.";
  return svg`<g class="way" ${play(move, wayLabel(view, move), { about, confirm: ways(table).length > 1 ? undefined : false })}>
    ${hidden ? svg`<polygon class="hit" points=${hexPoints(TILE_RADIUS - 4)} transform="translate(${tileCentre(view, placeOf(move.dot))})" />` : nothing}
    <circle class="hit spot" r=${STEP / 2 - 0.5} transform="translate(${dotPoint(view, move.dot)})" ${piece(wayKey(move))} />
  </g>`;
}

function votes(view) {
  return view.ways.map((dot) => {
    const [x, y] = tileCentre(view, placeOf(dot));
    const voters = [...view.votes.keys()].filter((seat) => view.votes[seat] === dot);
    return voters.map((seat, index) => seatMark(seat, x + 17 * (index - (voters.length - 1) / 2), y + 28, 8));
  });
}

function telescope(view, seat, dot, kind) {
  const [x, y] = dotPoint(view, dot);
  const sharing = [...view.telescopes.keys()].filter((other) => view.telescopes[other].dot === dot);
  const angle = (2 * Math.PI * sharing.indexOf(seat)) / (sharing.length || 1);
  const apart = kind !== "ghost" && sharing.length > 1 ? 8 + sharing.length : 0;
  const team = view.mode === "cooperative";
  // Rivals who are waiting shrink to their marks, to leave the paths readable.
  const body = svg`<circle class="halo" r="13" />
    <g transform="rotate(-35)">
      <path class="array" d="M-8-14H6v6H-8zM-8 8H6v6H-8z" /><path class="tube" d="M-13-6H0v1.5H14v9H0V6H-13z" />
    </g>`;
  return svg`<g class="telescope ${kind} ${team ? "" : `seat-${seat}`}"
      transform="translate(${x + apart * Math.cos(angle)} ${y + apart * Math.sin(angle)})"
      ${kind === "ghost" ? nothing : piece(telescopeKey(view, seat))}>
    ${team || seat === view.turn ? body : svg`<circle class="halo" r="9.5" />`}
    ${team ? nothing : seatMark(seat, 0, 0, 6.5)}
  </g>`;
}

function telescopes({ view, preview }) {
  const state = (seat) => (view.telescopes[seat].lost || (view.telescopes.length > 1 && view.resigned.includes(seat)) ? "lost" : "");
  return [
    view.telescopes.map(({ dot }, seat) => telescope(view, seat, dot, state(seat))),
    preview?.kind === "step" ? telescope(view, view.turn, preview.dot, "ghost") : nothing,
  ];
}

export function sky(table) {
  const { view } = table;
  const { middle: [x, y], width, height } = extent(view);
  const [across, down] = [Math.max(LEAST_WIDTH, width + 2 * MARGIN), height + 2 * MARGIN];
  const shape = JSON.stringify(view.cells);
  const tiles = svg`
    <circle class="start-card" r="46" ${explain("The start. Every telescope sets out from here.")} />
    ${view.cells.map((_, place) => guard([shape, JSON.stringify(view.tiles[place]), isTurned(view, place)], () => tileAt(table, place)))}
    <g class="over">
      ${guard([shape, String(view.turned)], () => bridges(view))}<circle class="start-dot" r="9" /><text class="start-name" y="30">START</text>
    </g>`;
  const flight = svg`
    <polyline class="over trail" points=${view.trail.map((dot) => dotPoint(view, dot)).join(" ")} />
    ${ways(table).map((move) => stepTarget(table, move))}
    <g class="over">${votes(view)}${telescopes(table)}</g>`;
  return layers([x - across / 2, y - down / 2, across, down], "The sky", tiles, flight);
}
