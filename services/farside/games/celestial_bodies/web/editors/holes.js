// The editor of `holes`: a grid, a layer at a time, in which a press cuts a cell out or puts it back.

import { counted, html, nothing } from "/v1/board.js";
import { cellName, galaxyOf, map, preview } from "./galaxy.js";

export default function (editing) {
  const { options, seats, set, grid, fault, state, redraw } = editing;
  const { width, layers, holes, names } = galaxyOf(options, seats);
  const shown = Math.min(state.layer ?? 0, layers.length - 1);
  const { top, rows } = layers[shown];
  const kept = names.filter((name) => holes.has(name));
  const cell = (x, y) => {
    const name = cellName(x, top + y);
    const press = () => set(names.filter((each) => holes.has(each) !== (each === name)));
    return { label: `Hole at ${name}`, text: holes.has(name) ? "✕" : name, pressed: holes.has(name), press };
  };
  const tab = (_, layer) => {
    const choose = () => {
      state.layer = layer;
      redraw();
    };
    return html`<button type="button" aria-pressed=${layer === shown} @click=${choose}>Layer ${layer + 1}</button>`;
  };
  return html`<div class="stack holes">
    ${kept.length < holes.size ? html`<button type="button" @click=${() => set(kept)}>Drop the holes that are off the board</button>` : nothing}
    ${layers.length > 1 ? html`<div class="switcher" role="group" aria-label="Layer">${layers.map(tab)}</div>` : nothing}
    ${grid({ label: `Layer ${shown + 1}`, columns: width, rows, cell })}${fault([])}
    <div class="row spread">
      <small role="status">${counted(kept.length, "hole")}, and ${counted(names.length - kept.length, "cell")} left</small>
      <button type="button" @click=${() => set([])}>Clear</button>
    </div>
    ${preview(editing)}
  </div>`;
}

export function summary({ value, options }) {
  // With no table to go by, there are as many layers as the holes reach into.
  const lowest = Math.max(...value.map((hole) => Number(hole.trim().slice(1))));
  const galaxy = galaxyOf({ ...options, compact: false }, 1 + (Math.ceil(lowest / options.height) || 1));
  return html`<div class="stack">${[...galaxy.holes].join(", ")}${map(galaxy)}</div>`;
}
