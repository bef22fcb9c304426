// The galaxy that some options describe, and a sample of what a player could build in it.

import { counted, html, nothing, svg } from "/v1/board.js";
import standard from "../standard.js";

const COLUMNS = "ABCDEFGHIJKLMNOPQRST";
const COINS_AT_DEPTH = [20, 32, 40];
const [USUAL_SIDE_CELLS, COMPACT_SIDE_CELLS] = [10, 6];
const SAMPLE_BODIES_MAX = 40;

const range = (length) => Array.from({ length }, (_, index) => index);
export const cellName = (x, row) => `${COLUMNS[x]}${row + 1}`;

/** A number that is still being typed may be anything, so each is held within its range. */
export function galaxyOf(options, seats = 2) {
  const shrinks = options.compact && seats > 2 && [options.width, options.height].every((n) => n === USUAL_SIDE_CELLS);
  const side = (cells) =>
    shrinks ? COMPACT_SIDE_CELLS : Math.min(COLUMNS.length, Math.max(3, Math.floor(cells) || USUAL_SIDE_CELLS));
  const [width, height, depth] = [side(options.width), side(options.height), options.depth ?? Math.min(3, seats - 1)];
  const layers = range(depth).map((z) => ({ top: z * height, rows: z === 2 ? Math.ceil(height / 2) : height }));
  const holes = new Set(options.holes.map((hole) => hole.trim().toUpperCase()));
  const names = layers.flatMap(({ top, rows }) =>
    range(rows * width).map((cell) => cellName(cell % width, top + Math.floor(cell / width))),
  );
  const coins = Number(options.currency) || COINS_AT_DEPTH[depth - 1] / (shrinks ? 2 : 1);
  return { width, height, depth, layers, holes, names, coins };
}

/** Each way to lay a shape on free cells, as the names of those cells. */
function* placings({ width, layers }, shape, taken) {
  let turned = shape;
  for (const _ of range(4)) {
    const [px, py] = turned[0];
    for (const { top, rows } of layers) {
      for (const cell of range(width * rows)) {
        const points = turned.map(([x, y]) => [x - px + (cell % width), y - py + Math.floor(cell / width)]);
        const free = ([x, y]) => x >= 0 && x < width && y >= 0 && y < rows && !taken.has(cellName(x, top + y));
        if (points.every(free)) yield points.map(([x, y]) => cellName(x, top + y));
      }
    }
    turned = turned.map(([x, y]) => [-y, x]);
  }
}

/** The standard bodies that can be bought and placed in this galaxy. */
export const usualBodies = (galaxy) =>
  standard.bodies.filter(
    ({ depth, price, shape }) =>
      depth <= galaxy.depth && price <= galaxy.coins && !placings(galaxy, shape, galaxy.holes).next().done,
  );

const bodyOf = (entry) => (typeof entry === "string" ? standard.bodies.find(({ name }) => name === entry) : entry);

function sampleOf(galaxy, cards, copies) {
  const pick = (items) => items[Math.floor(Math.random() * items.length)];
  const [taken, placed] = [new Set(galaxy.holes), []];
  let [coins, deck] = [galaxy.coins, cards];
  while (placed.length < SAMPLE_BODIES_MAX) {
    deck = deck.filter(
      (card) => card.price <= coins && placed.filter(({ name }) => name === card.name).length < copies,
    );
    if (!deck.length) break;
    const card = pick(deck);
    const cells = pick([...placings(galaxy, card.shape, taken)]);
    if (cells) {
      placed.push({ name: card.name, cells });
      coins -= card.price;
      for (const cell of cells) taken.add(cell);
    } else deck = deck.filter((other) => other !== card);
  }
  return { placed, spent: galaxy.coins - coins };
}

const square = (x, y, fill) =>
  svg`<rect x=${x + 0.06} y=${y + 0.06} width="0.88" height="0.88" rx="0.18" fill=${fill} />`;

/** Every layer side by side. A hole is left undrawn. */
export function map({ width, height, layers, holes }, placed = []) {
  const fills = new Map(
    placed.flatMap(({ cells }, index) => cells.map((cell) => [cell, `hsl(${(index * 137 + 40) % 360} 75% 66%)`])),
  );
  const layer = ({ top, rows }, z) =>
    range(width * rows).map((cell) => {
      const [x, y] = [cell % width, Math.floor(cell / width)];
      const name = cellName(x, top + y);
      return holes.has(name) ? nothing : square(z * (width + 1) + x, y, fills.get(name) ?? "#414a85");
    });
  const box = `-0.4 -0.4 ${layers.length * (width + 1) - 0.2} ${height + 0.8}`;
  return html`<svg class="galaxy-map space" viewBox=${box} aria-hidden="true">${layers.map(layer)}</svg>`;
}

export function portrait(shape) {
  const [xs, ys] = [0, 1].map((axis) => shape.map((point) => point[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
  const side = Math.max(right - left, bottom - top, 3) + 0.8;
  const box = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(" ");
  return html`<svg class="body-shape space" viewBox=${box} aria-hidden="true">${shape.map(([x, y]) => square(x, y, "#ffc857"))}</svg>`;
}

/** The whole galaxy, with a button that spends a player's coins in it at random. A change of options clears the sample. */
export function preview({ options, seats, state, redraw }) {
  const [galaxy, made] = [galaxyOf(options, seats), JSON.stringify([options, seats])];
  const sample = state.sample?.made === made ? state.sample : null;
  const deal = () => {
    state.sample = {
      made,
      ...sampleOf(galaxy, options.catalogue?.bodies?.map(bodyOf) ?? usualBodies(galaxy), options.copies),
    };
    redraw();
  };
  const bought =
    sample?.placed
      .map(({ name }) => name)
      .sort()
      .join(", ") || "nothing";
  return html`${map(galaxy, sample?.placed)}
    <button type="button" @click=${deal}>${sample ? "Show another sample" : "Show a sample galaxy"}</button>
    <small role="status">${sample ? `For ${sample.spent} of ${counted(galaxy.coins, "coin")}: ${bought}.` : nothing}</small>`;
}
