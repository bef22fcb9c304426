// For someone whom the desk has listed, and who came without the personal link on their slip.

import { isHostedBot } from "../players/links.js";
import { call, Refusal } from "../shell/api.js";
import { adopt, me, nameField, signedIn } from "../shell/me.js";
import { Action, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isGoing, nameOf } from "./words.js";

function answerTo({ entrant, refused }) {
  const place = html`the place of <bdi>${nameOf(entrant)}</bdi>`;
  return html`<p class="notice claim" role="status">
    ${refused ? html`The desk didn't give you ${place}. Speak to a director.` : html`You have asked for ${place}. Tell a director, and keep this page open.`}
  </p>`;
}

export class PlaceClaim {
  #ask;
  #find;
  #asked = 0;

  /** `view` is the EventPage. */
  constructor(view) {
    this.#ask = new Action(async ({ entrant, player: { name } }) => {
      this.#asked = entrant;
      await signedIn(name);
      await view.ask("ClaimPlace", { entrant });
      // A guest takes the list's spelling, which is on the printed sheets. An account keeps its name, as does a guest who is refused.
      const { username } = await call("GetProfile", { player_id: me().player_id });
      if (name !== me().name && !username)
        await call("RenamePlayer", { name }).then(
          () => adopt(me().token),
          () => {},
        );
      await view.refresh();
    }, view.draw);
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

  /** For an entrant's card in the table finder. */
  offer(event, listed) {
    if (event.you || event.you_direct || !isGoing(event) || listed.status === "withdrawn" || isHostedBot(listed.player))
      return nothing;
    const [claim] = event.claims;
    if (claim?.refused || claim?.entrant.entrant === listed.entrant) return answerTo(claim);
    return html`<div class="row">
        <button ?disabled=${this.#ask.busy} @click=${() => this.#ask.run(listed)}>This is me</button>
        <small class="muted grow">It asks the desk for this place, if you have no slip.</small>
      </div>
      ${this.#asked === listed.entrant ? this.#ask.refusal : nothing}`;
  }

  markup({ claims: [claim], namesakes, you_direct }) {
    if (claim && !you_direct) return answerTo(claim);
    if (!namesakes.length || you_direct) return nothing;
    const names = [...new Set(namesakes.map(({ player }) => player.name))];
    const button = (listed) =>
      html`<button class="primary" ?disabled=${this.#ask.busy} @click=${() => this.#ask.run(listed)}>
        Ask the desk for my place${namesakes.length > 1 ? `: ${nameOf(listed)}` : ""}
      </button>`;
    return html`<section class="card stack claim">
      <h2>${names.length > 1 ? "Are you on the list already?" : html`<bdi>${names[0]}</bdi> is on the list already`}</h2>
      <p>If that is you, scan the code on your slip, or open the personal link that you were sent. If you have neither, ask the desk, which can give you the place with its history.</p>
      ${namesakes.map(button)} ${this.#ask.refusal}
    </section>`;
  }
}
