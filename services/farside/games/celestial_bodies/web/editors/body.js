// The form for one body of the host's own: its name, its shape on a grid, its price and what it does.

import { counted, html, nothing } from "/v1/board.js";

const [SIDE_CELLS_MIN, SIDE_CELLS_MAX, BODY_CELLS_MAX] = [6, 20, 40];

export function bodyForm({ field, fault, grid, state, redraw }, { body, index, put, done, remove }) {
  const at = (key) => ["bodies", index, key];
  const { shape, centre } = body;
  // The grid always has room to draw one cell further.
  const side = (axis) => Math.min(SIDE_CELLS_MAX, Math.max(SIDE_CELLS_MIN, ...shape.map((point) => point[axis] + 2)));

  function cell(x, y) {
    const here = (point) => point?.[0] === x && point?.[1] === y;
    const filled = shape.some(here);
    const press = () => {
      if (state.centring) {
        state.centring = false;
        return put({ ...body, centre: [x, y] });
      }
      const drawn = filled ? shape.filter((point) => !here(point)) : [...shape, [x, y]];
      // A price of a coin a cell follows the drawing. Any other is the host's, and stays.
      const price = body.price === shape.length ? drawn.length : body.price;
      if (drawn.length && drawn.length <= BODY_CELLS_MAX) put({ ...body, shape: drawn, price });
    };
    const label = `Column ${x + 1}, row ${y + 1}${here(centre) ? ", the centre" : ""}`;
    return { label, pressed: filled, text: here(centre) ? "◎" : nothing, press };
  }

  const chooseNear = (near) => {
    state.centring = near === "centre";
    put({ ...body, near, centre: null });
  };
  const moveCentre = () => {
    state.centring = !state.centring;
    redraw();
  };
  const told = `${counted(shape.length, "cell")}. Press cells to draw 1 to ${BODY_CELLS_MAX} that touch.`;
  return html`<div class="stack body-form" role="group" aria-label="The body ${body.name}">
    ${field(at("name"))}
    ${grid({ label: "Shape", columns: side(0), rows: side(1), cell })}
    <small role="status">${state.centring ? "Press the empty cell that is its centre." : told}</small>
    ${fault(at("shape"))}${fault(at("centre"))}
    ${body.near === "centre" ? html`<button type="button" aria-pressed=${state.centring} @click=${moveCentre}>Place the centre</button>` : nothing}
    ${field(at("price"))}${field(at("near"), chooseNear)}${field(at("special"))}${fault(["bodies", index])}
    <div class="row spread">
      <button type="button" @click=${done}>Keep this body</button>
      <button type="button" class="quiet danger" @click=${remove}>Remove it</button>
    </div>
  </div>`;
}
