// A question in front of the page: a menu, a form, or something to show. A form's refusal stays in it.

import { html, nothing, render } from "../vendor/lit-html.js";
import { closeOnBack } from "./router.js";
import { Action, valuesOf } from "./widgets.js";

/** For `send` to give, when the form has more to ask. */
export const STAY_OPEN = Symbol();

export class Dialog {
  #element = document.createElement("dialog");
  #question = null;

  constructor(signal) {
    document.body.append(this.#element);
    this.#element.addEventListener("close", () => {
      if (this.#element.open) return;
      render(nothing, this.#element);
      closeOnBack(this.close, false);
    });
    signal.addEventListener("abort", () => this.#element.remove());
  }

  close = () => this.#element.close();

  #draw(heading, body) {
    this.#element.setAttribute("aria-label", heading);
    render(html`<div class="stack"><h2><bdi>${heading}</bdi></h2>${body}</div>`, this.#element);
  }

  show(heading, body, closer = html`<button @click=${this.close}>Close</button>`) {
    // Nothing typed for the last question may linger in this one.
    this.close();
    this.#question = null;
    render(nothing, this.#element);
    this.#draw(heading, [body, closer]);
    this.#element.showModal();
    closeOnBack(this.close);
  }

  /** `choices` are `[words, action]`. Those that are false are left out. */
  menu(heading, choices) {
    // A choice may ask the server before its form opens, and a second click would open the form twice.
    async function choose({ currentTarget: button }, act) {
      button.disabled = true;
      try {
        await act();
      } finally {
        button.disabled = false;
      }
    }
    this.show(heading, html`<div class="menu">${choices.filter(Boolean).map(([words, act]) => html`<button @click=${(event) => choose(event, act)}>${words}</button>`)}</div>`);
  }

  /** `send(values)` may give markup, which is then shown in place of the form. */
  ask({ heading, about, fields, button, danger, send }) {
    const isOpen = () => this.#element.open && this.#question === action;
    const submit = async (event) => {
      const said = await send(valuesOf(event));
      if (said === STAY_OPEN) return;
      if (said) this.show(heading, said);
      else if (isOpen()) this.close();
    };
    const action = new Action(submit, () => isOpen() && this.#draw(heading, [form(), nothing]));
    const form = () => html`<form class="stack" @submit=${action.run}>
      ${about ? html`<p class="muted">${about}</p>` : nothing} ${fields}
      <div class="stack dialog-end">
        ${action.refusal}
        <div class="row">
          <button class=${danger ? "danger" : "primary"} ?disabled=${action.busy}>${button}</button>
          <button type="button" @click=${this.close}>Cancel</button>
        </div>
      </div>
    </form>`;
    this.show(heading, form(), nothing);
    this.#question = action;
  }
}
