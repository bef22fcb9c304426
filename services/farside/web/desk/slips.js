// Personal links, as slips to print and hand out. The server shows each once, so this tab keeps them until told not to.

import { absolute, onlyHereNotice, qrCode } from "../shell/qr.js";
import { keep, kept } from "../shell/storage.js";
import { counted, linkToCopy, saveFile } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

// A spreadsheet would run a name that starts like a formula.
const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

export class Slips {
  #name;
  #slips;
  #redraw;
  #dialog;
  #saved = false;
  #areNew = false;

  constructor(eventId, redraw, dialog) {
    [this.#name, this.#redraw, this.#dialog] = [`slips.${eventId}`, redraw, dialog];
    this.#slips = kept(this.#name, "sessionStorage") ?? [];
  }

  #keep(slips) {
    keep(this.#name, (this.#slips = slips), "sessionStorage");
  }

  add(links) {
    const fresh = links.filter(({ url }) => url).map(({ entrant, url, returning }) => ({ entrant: entrant.entrant, returning, name: entrant.player.name + (entrant.shares_name ? ` (no. ${entrant.entrant})` : ""), url: absolute(url) }));
    if (!fresh.length) return;
    this.#keep([...fresh, ...this.#slips.filter((old) => !fresh.some(({ entrant }) => entrant === old.entrant))]);
    [this.#saved, this.#areNew] = [false, true];
    scrollTo(0, 0);
  }

  /** A browser doesn't say whether printing was cancelled, so only a saved file spares the question. */
  #discard() {
    const send = () => void this.#redraw(this.#keep([]));
    if (this.#saved) return send();
    this.#dialog.ask({
      heading: "Discard the personal links?",
      about: "They can't be shown again. A player who hasn't had theirs will need a new link, or can ask the desk for their place.",
      button: "Discard them",
      danger: true,
      send,
    });
  }

  #save(event) {
    this.#saved = true;
    const rows = [["name", "link"], ...this.#slips.map(({ name, url }) => [name, url])];
    saveFile(`${event.event_id}-links.csv`, "text/csv", ["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)]);
  }

  /** After the start the tables come first, unless a link has been made since. */
  comeFirst({ status }) {
    if (status === "registration") this.#areNew = false;
    return status === "registration" || this.#areNew;
  }

  markup(event) {
    document.documentElement.dataset.layout = this.#slips.length ? "slips" : "";
    if (!this.#slips.length) return nothing;
    const again = this.#slips.filter(({ returning }) => returning).length;
    const slip = ({ name, url, returning }) => html`<li>
      <h3><bdi>${name}</bdi></h3>
      ${qrCode(`${name}'s link`, url)}
      <small class="muted">Scan to play in <bdi>${event.settings.name}</bdi></small>
      ${returning ? html`<small class="muted no-print">Has an earlier link</small>` : nothing}
      <div class="no-print">${linkToCopy(`${name}'s link`, url)}</div>
    </li>`;
    return html`<section class="card stack slips">
      <div class="stack no-print">
        <h2>${counted(this.#slips.length, "personal link")} to hand out</h2>
        <p class="muted">Each signs one player in, once. Only this tab has them, so print or save them before you close it.</p>
        <p class="muted">
          A phone stays signed in from event to event, so nobody needs a second slip.
          ${again ? `${again} of these ${again > 1 ? "are" : "is"} for past players who have never signed in. An earlier slip of theirs works too, for 30 days from when it was made.` : nothing}
        </p>
        ${onlyHereNotice(this.#slips[0].url)}
        <div class="row">
          <button @click=${() => print()}>Print the slips</button>
          <button @click=${() => this.#save(event)}>Save as CSV</button>
          <button @click=${() => this.#discard()}>Done with them</button>
        </div>
      </div>
      <ul>${this.#slips.map(slip)}</ul>
    </section>`;
  }
}
