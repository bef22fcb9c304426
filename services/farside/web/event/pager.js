// One page of an event's long list, with a search and a way to the reader's own row.

import { html, nothing } from "../vendor/lit-html.js";

const ROWS = 50;
const TYPING_MS = 200;

export class Pager {
  #view;
  #name;
  #rows;
  #searchedFrom;
  #wanted;
  #offset = 0;
  #timer = 0;

  /** `view` is the EventPage. `name` is what the rows are, such as "players". */
  constructor(view, name, { rows = ROWS, searchedFrom = rows + 1 } = {}) {
    [this.#view, this.#name, this.#rows, this.#searchedFrom] = [view, name, rows, searchedFrom];
    this.#wanted = history.state?.[name] ?? {};
  }

  get search() {
    return this.#wanted.search ?? "";
  }

  /** For the request of a read. */
  get asked() {
    return this.#view.whole ? {} : { limit: this.#rows, ...this.#wanted };
  }

  async #want(wanted, shown) {
    if (this.#view.signal.aborted) return;
    this.#wanted = wanted;
    // Back then returns to the same rows.
    history.replaceState({ ...history.state, [this.#name]: wanted }, "");
    await this.#view.update();
    if (shown) document.querySelector(shown)?.scrollIntoView({ block: shown.endsWith(".you") ? "center" : "nearest" });
  }

  #type = ({ target }) => {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#want({ search: target.value.trim() || undefined }), TYPING_MS);
  };

  #findMe = async ({ currentTarget }) => {
    clearTimeout(this.#timer);
    currentTarget.previousElementSibling.value = "";
    await this.#want({ around: this.#view.event.you.entrant.entrant }, `[data-paged="${this.#name}"] .you`);
    // Everyone who is on these rows then shares one answer.
    this.#want({ offset: this.#offset });
  };

  /** `step` is how far `paging.offset` moves from one page to the next. */
  #turner({ offset, total }, step) {
    if (total <= step && !offset) return nothing;
    const top = `[data-paged="${this.#name}"] .finder`;
    const turn = (
      words,
      to,
    ) => html`<button class="slim" aria-label="${words} ${this.#name}" ?disabled=${to < 0 || to >= total}
      @click=${() => this.#want({ search: this.#wanted.search, offset: to }, top)}>${words}</button>`;
    const where = step > 1 ? `${offset + 1} to ${Math.min(total, offset + step)}` : `Part ${offset + 1}`;
    return html`<div class="row pager">
      ${turn("Previous", offset - step)}<span class="muted small">${where} of ${total}</span>${turn("Next", offset + step)}
    </div>`;
  }

  /** `rows` is the markup of the page. With `inSections`, `paging` counts the sections of a bracket. */
  around(paging, rows, { inSections = false, label = "Find a player" } = {}) {
    const { search } = this;
    this.#offset = paging?.offset;
    const step = inSections ? 1 : this.#rows;
    const isLong = paging && (search || paging.total > step);
    const finder = () => html`<div class="row finder no-print">
      <input class="grow" type="search" maxlength="80" aria-label=${label} placeholder=${label} value=${search} @input=${this.#type} />
      ${isLong && this.#view.event.you ? html`<button class="slim" @click=${this.#findMe}>Find me</button>` : nothing}
    </div>`;
    return html`<div class="stack paged ${isLong ? "partial" : ""}" data-paged=${this.#name}>
      ${isLong || paging?.total >= this.#searchedFrom ? finder() : nothing}
      ${search && paging?.total === 0 ? html`<p class="empty">No player has that name.</p>` : rows}
      ${paging ? this.#turner(paging, step) : nothing}
    </div>`;
  }
}
