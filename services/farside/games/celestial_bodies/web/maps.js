// A galaxy's two records as maps: one layer at full size, and all layers as thumbnails to switch between.

import { html, look, nothing, offered, play, svg } from "/v1/board.js";
import { body, CELL, emblem, markers } from "./art.js";
import { aimOfHand } from "./hand.js";

const MARGIN = 20;
const REPORTS = { x: "struck", n: "near", o: "miss" };
const CHARTS = { "+": "occupied", "-": "empty" };

const count = (length, first = 0) => Array(length).fill(first).map((from, index) => from + index);
const column = (x) => String.fromCharCode(65 + x);
const cellName = ({ width }, cell) => column(cell % width) + (Math.floor(cell / width) + 1);
const layerOf = ({ width, height }, cell) => Math.floor(cell / (width * height));
const pointOf = ({ width, height }, cell) => [cell % width, Math.floor(cell / width) % height];
const cellsOf = ({ width, height, probes }, layer) =>
  count(Math.min(width * height, probes[0].length - layer * width * height), layer * width * height);

// A table of four, seen whole, draws 32 pictures at each step, and their sectors never change.
const sectorPaths = new Map();

function sectors(view, seat, layer) {
  const area = view.width * view.height;
  const shape = view.probes[seat].slice(layer * area, (layer + 1) * area).replace(/[^#]/g, ".");
  const key = view.width + shape;
  if (!sectorPaths.has(key)) {
    const square = (cell) => `M${pointOf(view, cell).map((at) => at * CELL + 1).join(" ")}h${CELL - 2}v${CELL - 2}h${2 - CELL}z`;
    sectorPaths.set(key, count(shape.length).filter((cell) => shape[cell] !== "#").map(square).join(""));
  }
  return sectorPaths.get(key);
}

/** Draws markers on those of some cells that lie in one layer. */
const marking = (view, layer) => (kind, cells = []) =>
  markers(kind, cells.filter((cell) => layerOf(view, cell) === layer).map((cell) => pointOf(view, cell)));

function publicRecord(view, seat, layer) {
  const falls = view.fallen[seat].map(([, cell]) => cell);
  const named = new Map((view.named ?? []).filter(([target]) => target === seat).map(([, cell, name]) => [cell, name]));
  const [cells, marks, reports] = [cellsOf(view, layer), marking(view, layer), view.probes[seat]];
  const drawn = (kinds, record, among) => Object.entries(kinds).map(([mark, kind]) => marks(kind, among.filter((cell) => record[cell] === mark)));
  const isProbed = (cell) => reports[cell] in REPORTS;
  return svg`
    ${drawn(CHARTS, view.charts[seat], cells.filter((cell) => !isProbed(cell)))}
    <g class="probed">${drawn(CHARTS, view.charts[seat], cells.filter(isProbed))} ${drawn(REPORTS, reports, cells)}</g>
    ${cells.filter((cell) => named.has(cell) && !falls.includes(cell)).map((cell) => emblem(named.get(cell), pointOf(view, cell)))}
    ${marks("fall", falls)}`;
}

function trueRecord(view, seat, layer) {
  const { bodies = [], grazed } = view.secrets[seat];
  const [marks, taken] = [marking(view, layer), new Set(bodies.flatMap((each) => each.cells))];
  const isProbed = (cell) => view.probes[seat][cell] in REPORTS;
  const piece = ({ name, cells, fallen }) => {
    const points = cells.map((cell) => pointOf(view, cell));
    const heart = cells.some(isProbed) ? points[cells.findIndex((cell) => !isProbed(cell))] : undefined;
    return body(name, points, { look: fallen ? "fallen" : "", heart });
  };
  return svg`
    ${marks("miss", cellsOf(view, layer).filter((cell) => isProbed(cell) && !taken.has(cell)))}
    ${bodies.filter(({ cells }) => layerOf(view, cells[0]) === layer).map(piece)}
    ${marks("image", bodies.flatMap(({ image = [], fallen }) => (fallen ? [] : image)))}
    ${marks("struck", [...taken].filter(isProbed))} ${marks("grazed", grazed)}`;
}

/** The body in hand at the cell that is pointed at, with its image. */
function placingGhost({ view, preview, seat }, layer) {
  const { name, outlines } = view.secrets[seat].held;
  const [[x, y], z] = [pointOf(view, preview.cell), layerOf(view, preview.cell)];
  const points = outlines[preview.turns].cells.map(([dx, dy]) => [x + dx, y + dy]);
  const [dx, dy, dz] = [..."xyz"].map((axis) => (preview.shift[1] === axis ? Number(`${preview.shift[0]}1`) : 0));
  return svg`${z === layer ? body(name, points, { look: "ghost", heart: [x, y] }) : nothing}
    ${(dx || dy || dz) && z + dz === layer ? markers("image", points.map(([px, py]) => [px + dx, py + dy])) : nothing}`;
}

function beam(view, { line, cell }, rows) {
  const [x, y] = pointOf(view, cell);
  const span = (here, length) => {
    const half = Math.ceil(length / 2);
    return !line.startsWith("half") ? [0, length] : here < half ? [0, half] : [half, length];
  };
  const [[left, right], [top, bottom]] = line.endsWith("row") ? [span(x, view.width), [y, y + 1]] : [[x, x + 1], span(y, view.height)];
  return svg`<rect class="beam" x=${left * CELL} y=${top * CELL} rx="6"
    width=${(right - left) * CELL} height=${(Math.min(bottom, rows) - top) * CELL} />`;
}

function picture(table, seat, isTrue, layer) {
  const { view, preview } = table;
  const marks = marking(view, layer);
  const scan = preview?.kind === "scan" ? preview : view.last_scan;
  const [probed, latest] = view.last_probe ?? [];
  const isPlacing = isTrue && seat === table.seat && preview?.kind === "place" && view.secrets[seat].held;
  return svg`<g class="picture">
    <path class="sectors" d=${sectors(view, seat, layer)} />
    ${!isTrue && scan?.target === seat && layerOf(view, scan.cell) === layer ? beam(view, scan, cellsOf(view, layer).length / view.width) : nothing}
    ${(isTrue ? trueRecord : publicRecord)(view, seat, layer)}
    ${marks("lie", view.secrets[seat]?.lied_at)} ${marks("latest", probed === seat ? [latest] : [])}
    ${isPlacing ? placingGhost(table, layer) : nothing}
  </g>`;
}

/** What pointing at a cell of this map would do: all of the move but its cell, and its words. */
function aimAt(table, seat, isTrue) {
  const { view, draft, players } = table;
  const name = players[seat]?.name;
  if (isTrue) {
    const held = seat === table.seat && view.secrets[seat].held;
    return held && { part: { kind: "place", ...aimOfHand(table) }, words: `Place the ${held.name} at` };
  }
  if (!draft.line) return { part: { kind: "probe", target: seat }, words: `Probe ${name} at` };
  return { part: { kind: "scan", target: seat, line: draft.line }, words: `Scan ${name}'s ${draft.line.replace("_", " ")} through` };
}

/** Until a layer is chosen: the first with a cell to aim at, or else the one that was last probed. */
function openingLayer(table, seat, moveAt) {
  const { view } = table;
  const isRival = table.seat !== null && seat !== table.seat && !table.result;
  const first = count(view.probes[seat].length).find((cell) => moveAt(cell) || (isRival && view.probes[seat][cell] === "."));
  return layerOf(view, first ?? (view.last_probe?.[0] === seat ? view.last_probe[1] : 0));
}

/** `title` names the map for screen readers and in the layers' labels. */
export function map(table, seat, isTrue, title) {
  const { view, offers, settings } = table;
  const aim = offers.length ? aimAt(table, seat, isTrue) : null;
  const moveAt = (cell) => aim && offered(offers, { ...aim.part, cell });
  const layer = settings[`layer${seat}`] ?? openingLayer(table, seat, moveAt);
  const [width, height, cells] = [view.width * CELL, view.height * CELL, cellsOf(view, layer)];
  const target = (cell) => {
    const [x, y] = pointOf(view, cell);
    return svg`<rect class="hit cell" x=${x * CELL + 1} y=${y * CELL + 1} width=${CELL - 2} height=${CELL - 2} rx="3"
      ${play(moveAt(cell), `${aim?.words} ${cellName(view, cell)}`)} />`;
  };
  const thumbnail = (each) => html`<button
    ${look({ [`layer${seat}`]: each }, `Layer ${each + 1} of ${title}`, { pressed: each === layer })}>
    <svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${picture(table, seat, isTrue, each)}</svg><span><span class="word">Layer</span> ${each + 1}</span>
  </button>`;
  return html`<svg class="map" viewBox="${-MARGIN} ${-MARGIN} ${width + MARGIN + 2} ${height + MARGIN + 2}" role="group" aria-label=${title}>
      <g class="axes" aria-hidden="true">
        ${count(view.width).map((x) => svg`<text x=${(x + 0.5) * CELL} y="-5">${column(x)}</text>`)}
        ${count(cells.length / view.width).map((y) => svg`<text x="-10" y=${(y + 0.5) * CELL + 4}>${layer * view.height + y + 1}</text>`)}
      </g>
      ${picture(table, seat, isTrue, layer)} ${offers.length ? cells.map(target) : nothing}
    </svg>
    ${view.depth > 1 ? html`<div class="layers">${count(view.depth).map(thumbnail)}</div>` : nothing}`;
}
