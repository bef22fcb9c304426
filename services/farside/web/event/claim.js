// For someone whom the desk has listed, and who came without the personal link on their slip.

import { Refusal } from "../shell/api.js";
import { me, nameField, signedIn } from "../shell/me.js";
import { Action, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { nameOf } from "./words.js";

export class PlaceClaim {
  #ask;
  #find;

  /** `view` is the EventPage. */
  constructor(view) {
    this.#ask = new Action((entrant) => view.ask("ClaimPlace", { entrant }).then(view.refresh), view.draw);
    this.#find = new Action(async (submitted) => {
      await signedIn(valuesOf(submitted).name);
      await view.refresh();
      if (!view.event.namesakes.length) {
        throw new Refusal("not_found", `Nobody called ${me().name} is on the list. Speak to a director.`);
      }
    }, view.draw);
  }

  /** For an event that takes no entries. */
  get finder() {
    return html`<details>
      <summary>On the list, but without your slip?</summary>
      <form class="stack" @submit=${this.#find.run}>
        ${nameField()} ${this.#find.refusal}
        <p><button ?disabled=${this.#find.busy}>Find my place</button></p>
      </form>
    </details>`;
  }

  markup({ claims: [claim], namesakes, you_direct }) {
    if (claim && !you_direct) {
      const place = html`the place of <bdi>${nameOf(claim.entrant)}</bdi>`;
      return html`<p class="notice claim" role="status">
        ${claim.refused ? html`The desk didn't give you ${place}. Speak to a director.` : html`You have asked for ${place}. Tell a director, and keep this page open.`}
      </p>`;
    }
    if (!namesakes.length || you_direct) return nothing;
    const button = ({ entrant }) =>
      html`<button class="primary" ?disabled=${this.#ask.busy} @click=${() => this.#ask.run(entrant)}>
        Ask the desk for my place${namesakes.length > 1 ? `, no. ${entrant}` : ""}
      </button>`;
    return html`<section class="card stack claim">
      <h2><bdi>${namesakes[0].player.name}</bdi> is on the list already</h2>
      <p>If that is you, scan the code on your slip, or open the personal link that you were sent. If you have neither, ask the desk.</p>
      ${namesakes.map(button)} ${this.#ask.refusal}
    </section>`;
  }
}
