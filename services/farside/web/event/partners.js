// In an event of pairs: asking for a partner, and answering those who ask.

import { me } from "../shell/me.js";
import { linkToShare } from "../shell/qr.js";
import { Action, field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { joinAddress, nameOf } from "./words.js";

const TO_BE_ASKED = "me";

/** What the form's choice is to the server. The reader may have signed in only since the form was drawn. */
export const chosenPartner = (value) => (value === TO_BE_ASKED ? me().player_id : value);

const freeAmong = ({ entrants }) =>
  entrants.filter(
    ({ status, player: { player_id } }) =>
      status === "unpaired" && player_id !== me()?.player_id && !player_id.startsWith("bot:"),
  );

export class Partners {
  #view;
  #dialog;
  #answer;
  /** What the reader has chosen in the entry form, whose list changes under them. */
  #picked = null;

  /** `view` is the EventPage. */
  constructor(view, dialog) {
    [this.#view, this.#dialog] = [view, dialog];
    this.#answer = new Action((body) => view.ask("ChoosePartner", body).then(view.refresh), view.draw);
  }

  #field(listed, chosen, onChange) {
    const option = (value, words) => html`<option value=${value} .selected=${value === chosen}>${words}</option>`;
    return field(
      "Partner",
      html`<select name="partner" @change=${onChange}>
        ${option("", "Any partner")} ${option(TO_BE_ASKED, "A friend who has yet to enter")}
        ${freeAmong(listed).map((each) => option(each.player.player_id, nameOf(each)))}
      </select>`,
      "You are a pair once you have both agreed.",
    );
  }

  /** For the entry form. A friend's link has their id. */
  entryField(event) {
    const { entrants } = this.#view.data;
    if (!entrants) return nothing;
    const pick = ({ target }) => {
      this.#picked = target.value;
      this.#view.draw();
    };
    const linked = new URLSearchParams(location.search).get("partner");
    return this.#field(entrants, this.#picked ?? linked ?? event.partner_requests[0]?.player_id ?? "", pick);
  }

  async #choose({ you }) {
    const listed = await this.#view.ask("ListEntrants", {});
    const asked = you.asked_partner?.player_id ?? "";
    this.#dialog.ask({
      heading: "Your partner",
      about: you.entrant.pair.length ? "Saving parts you from the partner whom you have." : "",
      fields: this.#field(listed, asked === me().player_id ? TO_BE_ASKED : asked),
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
