// A grid of cells to press, for games' own editors. It is one stop for Tab, and the arrow keys move within it.

import { html, nothing } from "../vendor/lit-html.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CELL_PX = 40;
/** What the page and the form take from the screen's width. */
const MARGINS_PX = 70;

function move(event) {
  const [step, cell] = [STEPS[event.key], event.target.closest("button")];
  if (!step || !cell) return;
  event.preventDefault();
  const [x, y] = cell.dataset.at.split(" ").map(Number);
  event.currentTarget.querySelector(`[data-at="${x + step[0]} ${y + step[1]}"]`)?.focus();
}

/** The first cell is the way in. While another has the focus it steps aside, so that Shift+Tab leaves the grid. */
function guardEntry({ type, currentTarget, target }) {
  const first = currentTarget.querySelector("button");
  first.tabIndex = type === "focusin" && target !== first && target.dataset.at ? -1 : 0;
}

function zoom({ currentTarget }) {
  currentTarget.setAttribute("aria-pressed", currentTarget.getAttribute("aria-pressed") !== "true");
}

/** `cell(x, y)` gives `{label, pressed, press}`, and may give `text`. With `hexes`, odd rows lie half a cell to the right. */
export function grid({ label, columns, rows, cell, hexes = false }) {
  const button = (x, y) => {
    const { label, pressed, press, text = nothing } = cell(x, y);
    return html`<button type="button" data-at="${x} ${y}" tabindex=${x || y ? -1 : 0} aria-label=${label} aria-pressed=${pressed} @click=${press}>${text}</button>`;
  };
  const row = (_, y) => html`<div>${Array.from({ length: columns }, (_, x) => button(x, y))}</div>`;
  const across = columns + (hexes ? 0.5 : 0);
  const isWide = across * CELL_PX + MARGINS_PX > innerWidth;
  return html`<div class="cells-frame" .style=${`--columns: ${across}`}>
    ${isWide ? html`<button type="button" aria-pressed="false" @click=${zoom}>Larger cells</button>` : nothing}
    <small aria-hidden="true">Slide sideways for all ${columns} columns →</small>
    <div class="cells ${hexes ? "hexes" : ""}" role="group" aria-label="${label}. The arrow keys move between cells."
      @keydown=${move} @focusin=${guardEntry} @focusout=${guardEntry}>${Array.from({ length: rows }, row)}</div>
  </div>`;
}
