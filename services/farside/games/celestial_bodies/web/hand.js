// The body in hand: how it is turned, and where an artifact's image lies.

import { choices, html, look, nothing, offered, play } from "/v1/board.js";
import { portrait } from "./art.js";

const SHIFTS = { none: "In place", "-x": "← Left", "+x": "→ Right", "-y": "↑ Up", "+y": "↓ Down", "-z": "A layer lower", "+z": "A layer higher" };

/** The chosen turn and shift, as far as they are on offer. */
export function aimOfHand({ offers, settings }) {
  const chosen = (field, part) => {
    const values = choices(offers, { kind: "place", ...part }, field);
    return values.includes(settings[field]) ? settings[field] : values[0];
  };
  const turns = chosen("turns", {});
  return { turns, shift: chosen("shift", { turns }) };
}

export function hand(table, { name, outlines }) {
  const { offers } = table;
  const aim = aimOfHand(table);
  const [turnings, shifts] = [choices(offers, { kind: "place" }, "turns"), choices(offers, { kind: "place", turns: aim.turns }, "shift")];
  const turning = ({ cells }, turns) => html`<button class="turning"
    ${look(turnings.includes(turns) && { turns }, `Turned by ${turns * 90} degrees`, { pressed: turns === aim.turns })}>
    ${portrait(name, cells, [0, 0])}
  </button>`;
  const shifting = (shift) => html`<button ${look({ shift }, SHIFTS[shift], { pressed: shift === aim.shift })}>${SHIFTS[shift]}</button>`;
  return html`<section class="card stack">
    <h2>In hand: ${name}</h2>
    <p class="hint">${turnings.length ? "Pick a marked cell of your galaxy. The emblem goes there." : "There is no room for it."}</p>
    <div class="row">${outlines.map(turning)}</div>
    ${shifts.length > 1 ? html`<h3>Its image appears</h3><div class="switcher">${Object.keys(SHIFTS).filter((shift) => shifts.includes(shift)).map(shifting)}</div>` : nothing}
    <button ${play(offered(offers, { kind: "put_back" }), "Put it back", { confirm: false })}>Put it back</button>
  </section>`;
}
