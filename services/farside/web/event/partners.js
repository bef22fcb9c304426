// In an event of pairs: asking for a partner, and answering those who ask.

import { me } from "../shell/me.js";
import { linkToShare } from "../shell/qr.js";
import { Action, field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { joinAddress, nameOf } from "./words.js";

const TO_BE_ASKED = "me";

/** What the form's choice is to the server. The reader may have signed in only since the form was drawn. */
export const chosenPartner = (value) => (value === TO_BE_ASKED ? me().player_id : value);

export class Partners {
  #view;
  #dialog;
  #answer;
  #unpaired = [];
  #listedFor = null;

  /** `view` is the EventPage. */
  constructor(view, dialog) {
    [this.#view, this.#dialog] = [view, dialog];
    this.#answer = new Action((body) => view.ask("ChoosePartner", body).then(view.refresh), view.draw);
  }

  async #list() {
    const { entrants } = await this.#view.ask("ListEntrants", {});
    this.#unpaired = entrants.filter(
      ({ status, player: { player_id } }) =>
        status === "unpaired" && player_id !== me()?.player_id && !player_id.startsWith("bot:"),
    );
  }

  #field(chosen) {
    const option = (value, words) => html`<option value=${value} ?selected=${value === chosen}>${words}</option>`;
    return field(
      "Partner",
      html`<select name="partner">
        ${option("", "Any partner")} ${option(TO_BE_ASKED, "A friend who has yet to enter")}
        ${this.#unpaired.map((each) => option(each.player.player_id, nameOf(each)))}
      </select>`,
      "You are a pair once you have both agreed.",
    );
  }

  /** For the entry form. A friend's link has their id. */
  entryField({ settings, you, partner_requests: requests }) {
    if (!settings.pairs || you?.entrant.pair.length) return nothing;
    if (this.#listedFor !== requests.length) {
      this.#listedFor = requests.length;
      this.#list().then(this.#view.draw, () => {});
    }
    return this.#field(new URLSearchParams(location.search).get("partner") ?? requests[0]?.player_id ?? "");
  }

  async #choose({ you }) {
    await this.#list();
    const asked = you.asked_partner?.player_id ?? "";
    this.#dialog.ask({
      heading: "Your partner",
      about: you.entrant.pair.length ? "Saving parts you from the partner whom you have." : "",
      fields: this.#field(asked === me().player_id ? TO_BE_ASKED : asked),
      button: "Save",
      send: async ({ partner }) => {
        await this.#view.ask("ChoosePartner", { partner: chosenPartner(partner) }).then(this.#view.refresh);
      },
    });
  }

  /** For the reader's own place, or above the entry form. */
  markup(event) {
    const { you, partner_requests: requests } = event;
    const button = (words, body, kind = "") =>
      html`<button type="button" class=${kind} ?disabled=${this.#answer.busy} @click=${() => this.#answer.run(body)}>${words}</button>`;
    const request = ({ player_id: partner, name }) => html`<div class="notice stack" role="status">
      <p><strong><bdi>${name}</bdi></strong> asks to be your partner.</p>
      <div class="row">
        ${you?.may_choose_partner ? button("Accept", { partner }, "primary") : nothing}
        ${button("Decline", { partner, decline: true })}
      </div>
    </div>`;
    return html`${requests.map(request)} ${this.#answer.refusal} ${you?.may_choose_partner ? this.#own(event) : nothing}`;
  }

  #own(event) {
    const { entrant, asked_partner: asked } = event.you;
    const address = new URL(joinAddress(event), location.origin);
    address.searchParams.set("partner", me().player_id);
    const waits = asked?.player_id === me().player_id;
    return html`<p class="row">
        ${asked && !waits ? html`<span>You asked <bdi>${asked.name}</bdi>.</span>` : nothing}
        <button class="slim" @click=${() => this.#choose(event)}>${entrant.pair.length ? "Change partner" : "Choose a partner"}</button>
      </p>
      ${waits ? html`<div class="field">Send your friend this link ${linkToShare("Link for your partner", address.pathname + address.search)}</div>` : nothing}`;
  }
}
