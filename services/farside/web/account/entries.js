// The events that a director has entered the reader in, and the reader's say in that.

import { call } from "../shell/api.js";
import { identity, me } from "../shell/me.js";
import { keep, kept } from "../shell/storage.js";
import { Action, counted, tag } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";

export function askToRefuse(dialog, { event_id, director }, refused) {
  dialog.ask({
    heading: "Refuse for good",
    about: html`<bdi>${director.name}</bdi>, this event's other directors and its series won't be able to enter you again. You
      leave their events where you haven't had a table yet, but can still enter by yourself. You can undo it on your account page.`,
    button: "Refuse",
    danger: true,
    send: async () => void (await call("RefuseEntries", { event_id }).then(refused)),
  });
}

const sentence = ({ event_id, name, director, rated }) =>
  html`<bdi>${director.name}</bdi> entered you in <a href="/events/${event_id}"><bdi>${name}</bdi></a>. ${tag(rated && "rated")}`;

/** The account page's card. */
export class EntriesCard {
  /** Whether it belongs at the top. It doesn't move as the reader refuses. */
  hasNews = false;
  #dialog;
  #found = null;
  #set;
  #take;

  constructor(dialog, redraw) {
    this.#dialog = dialog;
    this.#take = (found) => {
      this.#found = found;
      redraw();
    };
    this.#set = new Action((request) => call("RefuseEntries", request).then(this.#take), redraw);
  }

  async refresh(signal) {
    this.#found = me() && (await call("ListEntries", {}, { signal }));
    this.hasNews = this.#found?.entries.length > 0;
  }

  get markup() {
    if (!this.#found) return nothing;
    const { entries, refused } = this.#found;
    const entryRow = (entry) => html`<div class="row spread">
      <p class="grow start">${sentence(entry)}</p>
      <button @click=${() => askToRefuse(this.#dialog, entry, this.#take)}>Refuse for good</button>
    </div>`;
    const refusedRow = ({ who, name }) => html`<div class="row spread">
      <p class="grow start">${who === "everyone" ? "No director can enter you." : html`<bdi>${name}</bdi> can't enter you.`}</p>
      <button @click=${() => this.#set.run({ who, lift: true })}>Allow again</button>
    </div>`;
    const refuseAll = html`<p><button @click=${() => this.#set.run({ who: "everyone" })}>Let no director enter me</button></p>`;
    return html`<section class="card stack entries">
      <h2>Entries by directors</h2>
      <p class="muted">A director who has had you before may enter you again, also in a rated event.</p>
      ${entries.map(entryRow)} ${refused.map(refusedRow)} ${refused.some(({ who }) => who === "everyone") ? nothing : refuseAll}
      ${this.#set.refusal}
    </section>`;
  }
}

const place = Object.assign(document.createElement("div"), { id: "entered", className: "no-print" });
identity.addEventListener("change", () => render(nothing, place));

/** Says so above every page, until the reader has seen it. `latestMs` is from the server's hint. */
export async function tellOfEntries(latestMs) {
  const name = `entered.${me().player_id}`;
  const fresh = (await call("ListEntries")).entries.filter(({ entered_ms }) => entered_ms > (kept(name) ?? 0));
  const seen = () => {
    keep(name, Math.max(latestMs, ...fresh.map(({ entered_ms }) => entered_ms)));
    render(nothing, place);
  };
  if (!fresh.length) return seen();
  document.getElementById("page").before(place);
  const more = fresh.length > 1 ? html`You were entered in ${counted(fresh.length - 1, "more event")} too.` : nothing;
  render(
    html`<div class="notice row" role="status" @click=${({ target }) => target.closest("a, button") && seen()}>
      <p class="grow start">${sentence(fresh[0])} ${more} <a href="/account">You can refuse.</a></p>
      <button class="slim">OK</button>
    </div>`,
    place,
  );
}
