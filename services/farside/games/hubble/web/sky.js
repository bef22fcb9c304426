// The sky: tiles, their dots and paths, the telescopes, and the steps on offer.

import { hexPoints, html, look, nothing, play, seatMark, svg } from "/v1/board.js";
import { compass, dotPoint, extent, placeOf, siteOf, sitePoint, START, STEP, TILE_RADIUS, tileCentre, tileLetter } from "./geometry.js";
import { image } from "./images.js";

const [WIDTH, HEIGHT] = [640, 540];
const SMALLEST_CLEAR_ZOOM = 0.7;
const HEX = hexPoints(TILE_RADIUS - 1.5);
const SPARK = "M0-10 3-3 10 0 3 3 0 10-3 3-10 0-3-3z";
const VERBS = { step: "Step", vote: "Vote to start", pick_first_step: "Everyone starts" };

const isTurned = (view, place) => view.turned.includes(place);
const line = (kind, from, to) => svg`<path class=${kind} d="M${from}L${to}" />`;
export const telescopeOf = (view, seat) => view.telescopes[seat] ?? view.telescopes[0];

function pathsAndDots({ dots, paths }) {
  const ends = (path) => [...path].map((letter) => sitePoint(letter.charCodeAt(0) - 97));
  const dot = (mark, site) => {
    if (mark === "*") return svg`<path class="yellow" d=${SPARK} transform="translate(${sitePoint(site)})" />`;
    return mark === "o" ? svg`<circle class="dot" r="3.6" transform="translate(${sitePoint(site)})" />` : nothing;
  };
  return [paths.split(" ").map((path) => line("path", ...ends(path))), [...dots].map(dot)];
}

function tileAt({ view }, place, shown) {
  const [tile, letter, turned] = [view.tiles[place], tileLetter(place), isTurned(view, place)];
  const reading = tile && { place, turned: view.turned.length };
  const face = () => svg`<g class="face ${view.turned.at(-1) === place ? "newest" : ""}">
    <polygon class="ground" points=${HEX} />${image(tile)}${pathsAndDots(tile)}
    <text class="letter" y="-60">${letter}</text>
  </g>`;
  return svg`<g class="tile ${turned ? "" : "down"}" transform="translate(${tileCentre(view, place)})"
      ${look(reading, `Read about tile ${letter}, ${tile?.name}${turned ? "" : ", face down"}`)}>
    ${turned ? nothing : svg`<polygon class="back" points=${HEX} /><text class="big ${tile ? "faint" : ""}" y="12">${letter}</text>`}
    ${tile ? face() : svg`<polygon class="mirror" points=${hexPoints(TILE_RADIUS / 2)} />`}
    <polygon class="hit ${shown === place ? "shown" : ""}" points=${HEX} />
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
      const stub = open(other) ? nothing : svg`<circle class="entry" r="3.6" transform="translate(${along(3)})" />`;
      return [line("path", along(one === START ? 0 : 2), along(open(other) ? 2.5 : 2.87)), stub];
    }),
  );
}

function stepTarget({ view }, move) {
  const place = placeOf(move.dot);
  const hidden = move.dot !== START && !isTurned(view, place);
  const yellow = view.tiles[place]?.dots[siteOf(move.dot)] === "*";
  const where = hidden ? `, onto face-down tile ${tileLetter(place)}` : yellow ? ", to a yellow dot" : "";
  const label = `${VERBS[move.kind]} ${compass(view, view.trail.at(-1) ?? START, move.dot)}${where}`;
  return svg`<g class="way" ${play(move, label)}>
    ${hidden ? svg`<polygon class="hit" points=${hexPoints(TILE_RADIUS - 4)} transform="translate(${tileCentre(view, place)})" />` : nothing}
    <circle class="hit spot" r=${STEP / 2 - 0.5} transform="translate(${dotPoint(view, move.dot)})" />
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
  const angle = (2 * Math.PI * sharing.indexOf(seat)) / sharing.length;
  const apart = kind !== "ghost" && sharing.length > 1 ? 8 + sharing.length : 0;
  const team = view.mode === "cooperative";
  // Rivals who are waiting shrink to their marks, to leave the paths readable.
  const body = svg`<circle class="halo" r="13" />
    <g transform="rotate(-35)">
      <path class="array" d="M-8-14H6v6H-8zM-8 8H6v6H-8z" /><path class="tube" d="M-13-6H0v1.5H14v9H0V6H-13z" />
    </g>`;
  return svg`<g class="telescope ${kind} ${team ? "" : `seat-${seat}`}"
      .style=${`transform: translate(${x + apart * Math.cos(angle)}px, ${y + apart * Math.sin(angle)}px)`}>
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

/** The styles choose between the two framings, since only they know how much room there is. */
function camera(view) {
  const { middle, width, height } = extent(view);
  const near = tileCentre(view, placeOf(telescopeOf(view, view.turn).dot));
  const zoom = Math.min(1.6, (WIDTH - 16) / width, (HEIGHT - 16) / height);
  const shift = ([x, y]) => `translate(${-x}px, ${-y}px)`;
  return { roomy: zoom >= SMALLEST_CLEAR_ZOOM, style: `--whole: scale(${zoom}) ${shift(middle)}; --near: ${shift(near)}` };
}

export function sky(table, shown) {
  const { view, offers, settings } = table;
  const { roomy, style } = camera(view);
  const framing = settings.framing ?? (view.phase === "over" ? "whole" : roomy ? "fitting" : "near");
  return html`<div class="space sky ${framing}">
    <svg viewBox="${-WIDTH / 2} ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}" role="group" aria-label="The sky">
      <g class="camera" .style=${style}>
        <circle class="start-card" r="46" />
        ${view.cells.map((_, place) => tileAt(table, place, shown))}
        <g class="over">
          ${bridges(view)}<circle class="start-dot" r="9" /><text class="start-name" y="30">START</text>
          <polyline class="trail" points=${view.trail.map((dot) => dotPoint(view, dot)).join(" ")} />
        </g>
        ${offers.filter((move) => move.kind in VERBS).map((move) => stepTarget(table, move))}
        <g class="over">${votes(view)}${telescopes(table)}</g>
      </g>
    </svg>
    <button class="zoom out" ${look({ framing: "whole" }, "Whole sky")}>Whole sky</button>
    <button class="zoom in" ${look({ framing: "near" }, "Close-up")}>Close-up</button>
  </div>`;
}
