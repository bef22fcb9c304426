// One layer of a galaxy, as its true record or its public one: a map to aim at, or a thumbnail.

import { guard, html, nothing, offered, piece, play, svg } from "/v1/board.js";
import { body, CELL, emblem, marker, markers } from "./art.js";
import { cellName, cellsOf, CHARTS, column, count, layerOf, pointOf, reported, REPORTS, truly } from "./cells.js";
import { aimOfHand } from "./hand.js";
import { aboutBody, cardOf } from "./shop.js";

const MARGIN = 20;

const square = (view, cell) => `M${pointOf(view, cell).map((at) => at * CELL + 1).join(" ")}h${CELL - 2}v${CELL - 2}h${2 - CELL}z`;

// A table of four draws a dozen pictures at each step, and their sectors never change.
const sectorPaths = new Map();

function sectors(view, seat, layer) {
  const area = view.width * view.height;
  const shape = view.probes[seat].slice(layer * area, (layer + 1) * area).replace(/[^#]/g, ".");
  const key = view.width + shape;
  if (!sectorPaths.has(key)) {
    sectorPaths.set(key, count(shape.length).filter((cell) => shape[cell] !== "#").map((cell) => square(view, cell)).join(""));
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

function trueRecord(view, seat, layer, moves) {
  const { bodies = [], grazed } = view.secrets[seat];
  const [marks, taken] = [marking(view, layer), new Set(bodies.flatMap((each) => each.cells))];
  const isProbed = (cell) => view.probes[seat][cell] in REPORTS;
  const drawn = ({ name, cells, fallen }) => {
    const points = cells.map((cell) => pointOf(view, cell));
    const heart = cells.some(isProbed) ? points[cells.findIndex((cell) => !isProbed(cell))] : undefined;
    return svg`<g ${moves ? piece(`body-${seat}-${cells[0]}`) : nothing}>${body(name, points, { look: fallen ? "fallen" : "", heart })}</g>`;
  };
  return svg`
    ${marks("charted", cellsOf(view, layer).filter((cell) => !isProbed(cell) && view.charts[seat][cell] in CHARTS))}
    ${marks("miss", cellsOf(view, layer).filter((cell) => isProbed(cell) && !taken.has(cell)))}
    ${bodies.filter(({ cells }) => layerOf(view, cells[0]) === layer).map(drawn)}
    ${marks("image", bodies.flatMap(({ image = [], fallen }) => (fallen ? [] : image)))}
    ${marks("struck", [...taken].filter(isProbed))} ${marks("grazed", grazed)} ${marks("lie", view.secrets[seat].lied_at)}`;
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
    if (line === "square") return [Math.max(0, here - 1), Math.min(length, here + 2)];
    const half = Math.ceil(length / 2);
    return !line.startsWith("half") ? [0, length] : here < half ? [0, half] : [half, length];
  };
  const [[left, right], [top, bottom]] = [line.endsWith("column") ? [x, x + 1] : span(x, view.width), line.endsWith("row") ? [y, y + 1] : span(y, view.height)];
  return svg`<rect class="beam" x=${left * CELL} y=${top * CELL} rx="6"
    width=${(right - left) * CELL} height=${(Math.min(bottom, rows) - top) * CELL} />`;
}

/** All of the view that a galaxy's picture reads. Most frames change one galaxy, or none. */
const record = (view, seat) =>
  JSON.stringify([view.width, view.height, view.probes[seat], view.charts[seat], view.fallen[seat], view.secrets[seat], view.named]);

const picture = (view, { seat, layer, isTrue }, moves) =>
  guard([record(view, seat), seat, layer, isTrue], () => {
    const holes = cellsOf(view, layer).filter((cell) => view.probes[seat][cell] === "#");
    return svg`<path class="sectors" d=${sectors(view, seat, layer)} />${marking(view, layer)("hole", holes)}
      ${(isTrue ? trueRecord : publicRecord)(view, seat, layer, moves)}`;
  });

export const thumbnail = (view, galaxy) =>
  html`<svg class="thumbnail" viewBox="0 0 ${view.width * CELL} ${view.height * CELL}" aria-hidden="true">${picture(view, galaxy)}</svg>`;

/** A galaxy's latest probe, which flies in from the tab of whoever sent it. */
function latestProbe({ view, events }, { seat, layer }) {
  const cell = view.last_cells[seat];
  if (cell === null || layerOf(view, cell) !== layer) return nothing;
  const from = `tab-${events.findLast((event) => event.kind === "probed")?.seat}`;
  return svg`<g ${piece(`probe-${seat}-${cell}`, { from })}>${marker("latest", pointOf(view, cell))}</g>`;
}

/** What pointing at a cell of this galaxy would do: all of the move but its cell, and its words. */
function aimAt(table, seat) {
  const { view, draft, players } = table;
  const name = players[seat].name;
  if (table.seat === null) return null;
  if (seat === table.seat) {
    const { held } = view.secrets[seat];
    return held && { part: { kind: "place", ...aimOfHand(table) }, words: `Place the ${held.name} at`, about: aboutBody(cardOf(view, held.name)) };
  }
  if (!draft.line) return { part: { kind: "probe", target: seat }, words: `Probe ${name} at` };
  return { part: { kind: "scan", target: seat, line: draft.line }, words: `Scan ${name}'s ${draft.line.replace("_", " ")} ${draft.line === "square" ? "around" : "through"}` };
}

function targets(table, { seat, layer, isTrue }) {
  const { view, offers } = table;
  const aim = aimAt(table, seat);
  // One path outlines them all, which is much quicker to paint than hundreds of cells.
  let outlines = "";
  const cells = cellsOf(view, layer).map((cell) => {
    const [[x, y], name] = [pointOf(view, cell), cellName(view, cell)];
    const wish = aim && { ...aim.part, cell };
    const move = wish && offered(offers, wish);
    if (move) outlines += square(view, cell);
    // A report is its own reason, and says more than a refusal would.
    const options = { about: (move && aim.about) || (isTrue ? truly : reported)(view, seat, cell), why: view.probes[seat][cell] === "." ? wish : null };
    return svg`<rect class="hit cell" x=${x * CELL + 1} y=${y * CELL + 1} width=${CELL - 2} height=${CELL - 2} rx="3"
      ${play(move, move ? `${aim.words} ${name}` : name, options)} />`;
  });
  return svg`<path class="on-offer" d=${outlines} />${cells}`;
}

export function map(table, galaxy, title) {
  const { view, offers, draft, settings, players, preview } = table;
  const { seat, layer, isMain } = galaxy;
  const rows = cellsOf(view, layer).length / view.width;
  const scan = preview?.kind === "scan" ? preview : view.last_scan;
  const isPlacing = seat === table.seat && preview?.kind === "place" && view.secrets[seat].held;
  const box = [-MARGIN, -MARGIN, view.width * CELL + MARGIN + 6, view.height * CELL + MARGIN + 6];
  return html`<svg class="map" viewBox=${box.join(" ")} role="group" aria-label=${title}>
    <g class="axes" aria-hidden="true">
      ${count(view.width).map((x) => svg`<text x=${(x + 0.5) * CELL} y="-5">${column(x)}</text>`)}
      ${count(rows).map((y) => svg`<text x="-10" y=${(y + 0.5) * CELL + 4}>${layer * view.height + y + 1}</text>`)}
    </g>
    <g class="picture">
      ${picture(view, galaxy, true)}
      ${scan?.target === seat && layerOf(view, scan.cell) === layer ? svg`<g ${piece(`chart-${seat}`)}>${beam(view, scan, rows)}</g>` : nothing}
      ${latestProbe(table, galaxy)} ${isPlacing ? placingGhost(table, layer) : nothing}
    </g>
    ${isMain ? guard([view, offers, draft, settings, players, seat, layer, galaxy.isTrue], () => targets(table, galaxy)) : nothing}
  </svg>`;
}
