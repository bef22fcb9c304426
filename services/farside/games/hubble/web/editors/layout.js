// The editor of `layout`: a press lays a tile or takes it away, or else moves the start dot.

import { counted, html, svg } from "/v1/board.js";

const [TILE, START, GAP] = ["#", "@", "."];
const [SIDE_CELLS_MIN, TILES_MAX, USUAL_TILES] = [7, 19, 8];
const ONLY_THE_START = "./././...@";

const rowsOf = (layout) =>
  layout
    .trim()
    .split(/\/\s*|\r\n?|\n/)
    .map((row) => [...row.replace(/\s/g, "")]);
const count = (rows) => rows.flat().filter((mark) => mark === TILE).length;

export default function ({ value, setOptions, grid, fault, state, redraw }) {
  const rows = rowsOf(value.trim() || state.empty || ONLY_THE_START);
  // The grid always has room to lay one tile further.
  const [width, height] = [
    Math.max(SIDE_CELLS_MIN, ...rows.map((row) => row.length + 1)),
    Math.max(SIDE_CELLS_MIN, rows.length + 1),
  ];

  function put(x, y, mark) {
    const kept = (old) => (old === START && mark === START ? GAP : (old ?? GAP));
    const marks = Array.from({ length: height }, (_, row) =>
      Array.from({ length: width }, (_, column) => (column === x && row === y ? mark : kept(rows[row]?.[column]))),
    );
    const layout = marks
      .map((row) => row.join("").replace(/\.+$/, "") || GAP)
      .join("/")
      .replace(/(\/\.)+$/, "");
    const tiles = count(marks);
    if (tiles > TILES_MAX) return;
    // A start dot alone is no layout, but it stays where it was put.
    [state.moving, state.empty] = [false, tiles ? "" : layout];
    setOptions({ layout: tiles ? layout : "", hexes: tiles || USUAL_TILES });
  }

  function move() {
    state.moving = !state.moving;
    redraw();
  }

  function cell(x, y) {
    const [mark, where] = [rows[y]?.[x], `row ${y + 1}, place ${x + 1}`];
    if (mark === START)
      return { label: `The start dot, at ${where}`, text: "◉", pressed: Boolean(state.moving), press: move };
    const press = () => put(x, y, state.moving ? START : mark === TILE ? GAP : TILE);
    return { label: `Tile at ${where}`, pressed: mark === TILE, press };
  }

  const told = `${counted(count(rows), "tile")} of at most ${TILES_MAX}. To move the start dot, press it.`;
  return html`<div class="stack">
    ${grid({ label: "Layout", columns: width, rows: height, cell, hexes: true })}${fault([])}
    <small role="status">${state.moving ? "Press where the start dot goes." : told}</small>
    <button type="button" @click=${() => setOptions({ layout: "", hexes: USUAL_TILES })}>Use a random shape</button>
  </div>`;
}

export function summary({ value }) {
  const rows = rowsOf(value);
  const marks = rows
    .flatMap((row, y) => row.map((mark, x) => ({ mark, x: (x + (y % 2) / 2) * 17.3, y: y * 15 })))
    .filter(({ mark }) => mark !== GAP);
  if (!marks.length) return "A random shape";
  const [xs, ys] = [marks.map(({ x }) => x), marks.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - 10, Math.min(...ys) - 10];
  const [width, height] = [Math.max(...xs) + 10 - left, Math.max(...ys) + 10 - top];
  const drawn = ({ mark, x, y }) =>
    mark === START
      ? svg`<circle cx=${x} cy=${y} r="4" fill="currentColor" />`
      : svg`<path d="M${x} ${y}m0-9 7.8 4.5v9l-7.8 4.5-7.8-4.5v-9z" fill="#7f83e8" />`;
  return html`<p>A drawn shape of ${counted(count(rows), "tile")}</p>
    <svg width=${Math.min(width, 160)} viewBox="${left} ${top} ${width} ${height}" aria-hidden="true">${marks.map(drawn)}</svg>`;
}
