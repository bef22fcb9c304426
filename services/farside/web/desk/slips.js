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

  constructor(eventId, redraw) {
    [this.#name, this.#redraw] = [`slips.${eventId}`, redraw];
    this.#slips = kept(this.#name, "sessionStorage") ?? [];
  }

  #keep(slips) {
    keep(this.#name, (this.#slips = slips), "sessionStorage");
  }

  add(links) {
    const fresh = links.filter(({ url }) => url).map(({ entrant, url }) => ({ entrant: entrant.entrant, name: entrant.player.name + (entrant.shares_name ? ` (no. ${entrant.entrant})` : ""), url: absolute(url) }));
    if (!fresh.length) return;
    this.#keep([...fresh, ...this.#slips.filter((old) => !fresh.some(({ entrant }) => entrant === old.entrant))]);
    scrollTo(0, 0);
  }

  #save(event) {
    const rows = [["name", "link"], ...this.#slips.map(({ name, url }) => [name, url])];
    saveFile(`${event.event_id}-links.csv`, "text/csv", ["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)]);
  }

  markup(event) {
    document.documentElement.dataset.layout = this.#slips.length ? "slips" : "";
    if (!this.#slips.length) return nothing;
    const slip = ({ name, url }) => html`<li>
      <h3><bdi>${name}</bdi></h3>
      ${qrCode(`${name}'s link`, url)}
      <small class="muted">Scan to play in <bdi>${event.settings.name}</bdi></small>
      <div class="no-print">${linkToCopy(`${name}'s link`, url)}</div>
    </li>`;
    return html`<section class="card stack slips">
      <div class="stack no-print">
        <h2>${counted(this.#slips.length, "personal link")} to hand out</h2>
        <p class="muted">Each signs one player in, once. Only this tab has them, so print or save them before you close it.</p>
        ${onlyHereNotice(this.#slips[0].url)}
        <div class="row">
          <button @click=${() => print()}>Print the slips</button>
          <button @click=${() => this.#save(event)}>Save as CSV</button>
          <button @click=${() => this.#redraw(this.#keep([]))}>Done with them</button>
        </div>
      </div>
      <ul>${this.#slips.map(slip)}</ul>
    </section>`;
  }
}
