// Bodies and markers, drawn on a grid of CELL units. Every marker differs in shape as well as in colour.

import { html, nothing, svg } from "/v1/board.js";

export const CELL = 32;

// A hue and an emblem, about 22 units across, for each standard body.
const LOOKS = new Map([
  ["space junk", [30, "M-7-3-2-8 6-6 8 1 3 3 2 8-5 6zM-2-2 2 0"]],
  ["satellite", [195, "M-3-4H3V4H-3zM-11-5H-6V5H-11zM6-5H11V5H6zM-6 0H-3M3 0H6"]],
  ["rocket", [350, "M11 0Q4-7-6-4V4Q4 7 11 0zM-3-5-9-8-6-2M-3 5-9 8-6 2M3 0h.1"]],
  ["heavy rocket", [12, "M11 0 6-3H-8V3H6zM-10-8H0L3-5H-10zM-10 8H0L3 5H-10z"]],
  ["moon", [225, "M3-9A9 9 0 1 0 8 5 8 8 0 0 1 3-9z"]],
  ["space station", [170, "M0-9A9 9 0 1 0 0 9 9 9 0 1 0 0-9M0-9V9M-9 0H9M-3-3H3V3H-3z"]],
  ["alien artifact", [105, "M0-10 10 8H-10zM-4 2Q0-2 4 2 0 6-4 2"]],
  ["planet", [205, "M0-7A7 7 0 1 0 0 7 7 7 0 1 0 0-7M-7 0C-19 9 0 6 7 0S12-7 5-5"]],
  ["asteroid belt", [38, "M-10 1-7-3-2-1-3 5-8 5zM1-8 6-9 9-4 4-1zM3 4 8 3 9 8 4 9z"]],
  ["nebula", [290, "M0 0Q3-3 0-4T-5 1 2 6 8-2-2-9-10 3"]],
  ["star", [50, "M0-11 3-3 11 0 3 3 0 11-3 3-11 0-3-3z"]],
]);

// Each is drawn from its cell's centre in relative steps, so that one path can hold a whole map's.
const MARKERS = {
  struck: "m0-12 3 6 6-3-3 6 6 3-6 3 3 6-6-3-3 6-3-6-6 3 3-6-6-3 6-3-3-6 6 3z",
  fall: "m-6 11v-22l17 6-14 6v10z",
  near: "h.1m-.1-8a8 8 0 1 0 0 16 8 8 0 1 0 0-16",
  miss: "m0-3.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 1 0 0-7",
  occupied: "m-13-13h26v26h-26zm7 13h12m-6-6v12",
  empty: "m-13-13h26v26h-26zm8 13h10",
  charted: "m-13-13h26v26h-26z",
  image: "m-11-11h22v22h-22z",
  grazed: "m10-14a4 4 0 1 0 0 8 4 4 0 1 0 0-8",
  lie: "m0-16 16 16-16 16-16-16z",
  hole: "m-16-6 10-10m-10 21 21-21m-21 32 32-32m-21 32 21-21m-10 21 10-10",
  latest: "m-15-7v-8h8m14 0h8v8m0 14v8h-8m-14 0h-8v-8",
};

const centre = ([x, y]) => `${(x + 0.5) * CELL} ${(y + 0.5) * CELL}`;
const hueOf = (name) => LOOKS.get(name)?.[0] ?? [...name].reduce((hue, letter) => hue * 7 + letter.codePointAt(), 0) % 360;

function initials(name) {
  const [first, second] = name.split(/[ -]+/).map((word) => [...word]);
  return second ? (first[0] + second[0]).toUpperCase() : first.slice(0, 2).join("");
}

export const markers = (kind, points) =>
  points.length ? svg`<path class="marker ${kind}" d=${points.map((point) => `M${centre(point)}${MARKERS[kind]}`).join("")} />` : nothing;

export const marker = (kind, point) => markers(kind, [point]);

export const emblem = (name, point) => svg`<g class="emblem" transform="translate(${centre(point)})">
  ${LOOKS.has(name) ? svg`<path d=${LOOKS.get(name)[1]} />` : svg`<text y="5">${initials(name)}</text>`}
</g>`;

/** One rounded piece over these [x, y] cells, with its emblem on `heart`, or else on the middlemost. */
export function body(name, points, { look = "", heart } = {}) {
  const has = (x, y) => points.some((point) => point[0] === x && point[1] === y);
  const links = points.map(([x, y]) => {
    const [from, line] = [`M${centre([x, y])}`, (dx, dy) => (has(x + dx, y + dy) ? `M${centre([x, y])}l${dx * CELL} ${dy * CELL}` : "")];
    const square = has(x + 1, y) && has(x, y + 1) && has(x + 1, y + 1) ? `${from}h${CELL}v${CELL}h-${CELL}z` : "";
    const corners = [-1, 1].map((dx) => (has(x + dx, y) || has(x, y + 1) ? "" : line(dx, 1)));
    return `${from}h0${line(1, 0)}${line(0, 1)}${corners.join("")}${square}`;
  });
  const spread = ([x, y]) => points.reduce((sum, [px, py]) => sum + (px - x) ** 2 + (py - y) ** 2, 0);
  heart ??= points.toSorted((a, b) => spread(a) - spread(b))[0];
  return svg`<g class="body ${look}" .style=${`--hue: ${hueOf(name)}`}>
    <path class="rim" d=${links.join("")} /><path class="hull" d=${links.join("")} />${heart ? emblem(name, heart) : nothing}
  </g>`;
}

/** A body on its own, for a card or a button. */
export function portrait(name, points, heart) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
  const side = Math.max(right - left, bottom - top, 2.5) + 0.3;
  const box = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].map((cells) => cells * CELL);
  return html`<svg class="portrait space" viewBox=${box.join(" ")} aria-hidden="true">${body(name, points, { heart })}</svg>`;
}

export const swatch = (kind) => html`<svg class="swatch space" viewBox="-2 -2 36 36" aria-hidden="true">${marker(kind, [0, 0])}</svg>`;
