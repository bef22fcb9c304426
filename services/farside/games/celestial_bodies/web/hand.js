// The body in hand: how it is turned, and where an artifact's image lies.

import { choices, html, look, offered, play } from "/v1/board.js";
import { portrait } from "./art.js";

const SHIFTS = { none: "in place", "+x": "→ right", "-x": "← left", "+y": "↓ down", "-y": "↑ up", "+z": "a layer higher", "-z": "a layer lower" };

/** The chosen turn and shift, as far as they are on offer. */
export function aimOfHand({ offers, settings }) {
  const chosen = (field, part) => {
    const values = choices(offers, { kind: "place", ...part }, field);
    return values.includes(settings[field]) ? settings[field] : values[0];
  };
  const turns = chosen("turns", {});
  return { turns: turns ?? 0, shift: chosen("shift", { turns }) ?? "none" };
}

const after = (values, value) => values.length > 1 && values[(values.indexOf(value) + 1) % values.length];

export function hand(table, { name, outlines }, { special }) {
  const { offers } = table;
  const aim = aimOfHand(table);
  const turns = after(choices(offers, { kind: "place" }, "turns"), aim.turns);
  const shift = after(choices(offers, { kind: "place", turns: aim.turns }, "shift"), aim.shift);
  const turning = look(turns !== false && { turns }, `Turn the ${name}`, {
    about: "A quarter turn. Its emblem goes on the cell that you choose.",
    why: outlines.length > 1 ? "It fits no other way round." : "It is the same every way round.",
  });
  const shifting = look(shift && { shift }, "Move its image", {
    about: "Probes and scans find the image, and not the body itself.",
    why: "Its image has room nowhere else.",
  });
  return [
    html`<button class="turning" ${turning}>${portrait(name, outlines[aim.turns].cells, [0, 0])}Turn</button>`,
    special === "afterimage" ? html`<button ${shifting}>Image<small>${SHIFTS[aim.shift]}</small></button>` : [],
    html`<button ${play(offered(offers, { kind: "put_back" }), "Put it back", { confirm: false, about: "It costs nothing until it is placed." })}>
      Put back<small>at no cost</small>
    </button>`,
  ];
}
