// A timeline with one or two boards under it, each through the eyes of a viewer. Replays and casters share it.

import { Explainer } from "../analysis/explainer.js";
import { who } from "../board/seats.js";
import { scoreTable } from "../match/outcome.js";
import { hasExpert } from "../shell/games.js";
import { setQuery } from "../shell/router.js";
import { select, switcher } from "../shell/widgets.js";
import { NOT_YET, Table, takeScreen } from "../table/table.js";
import { html, nothing } from "../vendor/lit-html.js";
import { Track } from "./track.js";

const STEP_MS = 1_000;
const SPEEDS = [0.5, 1, 2, 4, 10];
// Safari refuses a page that rewrites its address too often.
const ADDRESS_AFTER_MS = 350;
// A second's worth at the highest speed.
const AHEAD_STEPS = 10;
const NEWEST = 2 ** 30;
// As in table-sizes.css. A phone has room for one board, and none for a row of viewers.
export const PHONE = matchMedia("(max-width: 40rem), (max-height: 30rem)");
const ICONS = {
  first: "M4 4h2v12H4zM16 4v12l-9-6z",
  back: "M13 3l2 2-5 5 5 5-2 2-7-7z",
  play: "M6 3l11 7-11 7z",
  pause: "M5 4h4v12H5zM11 4h4v12h-4z",
  on: "M7 3 5 5l5 5-5 5 2 2 7-7z",
  last: "M14 4h2v12h-2zM4 4v12l9-6z",
};

const control = (icon, label, action, kind = "") => html`
  <button class="icon ${kind}" aria-label=${label} title=${label} @click=${action}>
    <svg viewBox="0 0 20 20" width="18" height="18" aria-hidden="true"><path d=${ICONS[icon]} fill="currentColor" /></svg>
  </button>
`;

export class Theatre {
  steps = 0;
  #step = 1;
  #chosen;
  #tracks = new Map();
  #tables;
  #explainer;
  #match;
  #page;
  #redraw;
  #live;
  #playing = false;
  #speed = 1;
  #stepTimer = 0;
  #addressTimer = 0;
  #loading = false;
  #shown = [];

  /** `page` is what the router gave. A `live` theatre starts at the newest step, and plays on as more arrive. */
  constructor({ match, game, board }, page, redraw, { live = false } = {}) {
    [this.#match, this.#page, this.#redraw, this.#live] = [match, page, redraw, live];
    for (const viewer of ["everything", "public", ...match.players.keys()].map(String)) {
      this.#tracks.set(viewer, new Track(match, viewer, page.signal));
    }
    const asked = (name) => (this.#tracks.has(page.query.get(name)) ? page.query.get(name) : null);
    this.#chosen = [asked("viewer") ?? "everything", asked("beside")].filter(Boolean);
    this.#tables = [new Table(game, board), new Table(game, board)];
    if (hasExpert(game)) this.#explainer = new Explainer(match, (step) => this.#seek(step), redraw, page.signal);
    takeScreen(page.signal);
    addEventListener("keydown", (event) => this.#key(event), { signal: page.signal });
    PHONE.addEventListener("change", () => this.#view(this.#chosen), { signal: page.signal });
    // Back from a dialog or a panel returns to the address that it was first opened from.
    addEventListener("popstate", () => setQuery(this.query), { signal: page.signal });
    page.signal.addEventListener("abort", () => [this.#stepTimer, this.#addressTimer].forEach(clearTimeout));
  }

  async open() {
    const asked = Number.parseInt(this.#page.query.get("step"), 10);
    const step = Math.max(1, Math.min(NEWEST, asked || (this.#live ? NEWEST : 1)));
    await Promise.all([this.#fetch(step), Explainer.styled]);
    if (this.steps && step > this.steps) await this.#fetch(this.steps);
    this.#playing = this.#live && !asked;
    this.#move(step);
  }

  /** For a live match that has got to `step`. */
  async extend(step) {
    if (this.#following && step) await this.#fetch(step);
    this.steps = Math.max(this.steps, step);
    this.#move(this.#following ? this.steps : this.#step);
  }

  /** Those whose boards are on show. */
  get #viewers() {
    return this.#chosen.slice(0, PHONE.matches ? 1 : 2);
  }

  /** Whether it keeps to the newest step. It doesn't while it is paused, or playing from further back. */
  get #following() {
    return this.#live && this.#playing && !this.#stepTimer;
  }

  /** Whether every board's frame for this step is here. */
  get #ready() {
    return this.#viewers.every((viewer) => this.#tracks.get(viewer).has(this.#step));
  }

  async #fetch(step) {
    const tracks = this.#viewers.map((viewer) => this.#tracks.get(viewer));
    await Promise.all(tracks.map((track) => track.fetch(step)));
    this.steps = Math.max(this.steps, Math.min(...tracks.map((track) => track.steps)));
  }

  /** It fetches one step's parts at a time, so a slider that is dragged skips those that it only passes. */
  async #load() {
    if (this.#loading || !this.steps) return;
    this.#loading = true;
    const wanted = () => String([this.#step, this.steps, this.#viewers]);
    for (let asked; !this.#ready && asked !== wanted(); ) {
      asked = wanted();
      await this.#fetch(this.#step);
      this.#show();
    }
    this.#loading = false;
  }

  #move(step) {
    const from = this.#step;
    this.#step = Math.max(1, Math.min(this.steps, step));
    this.#show();
    this.#load().catch(this.#page.fail);
    this.#explainer?.reach(this.steps).catch(this.#page.fail);
    // Whoever goes step by step finds the next part there when they reach it.
    const ahead = this.#step + (this.#step - from) * AHEAD_STEPS;
    if (Math.abs(this.#step - from) === 1 && ahead >= 1 && !this.#following)
      this.#fetch(Math.min(this.steps, ahead)).catch(this.#page.fail);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => setQuery(this.query), ADDRESS_AFTER_MS);
  }

  #show() {
    for (const [pane, viewer] of this.#viewers.entries()) {
      const seen = this.#tracks.get(viewer).at(this.#step);
      if (seen) this.#tables[pane].show(this.#match, this.#ruled(seen.frame), seen.log, viewer);
      // A board stays as it was while its next frame is on the way.
      if (seen) this.#shown[pane] = { ...seen, viewer };
    }
    this.#redraw();
  }

  /** The match's result as it now stands, which a ruling may have changed. */
  takeResult(result) {
    this.#match.result = result;
    this.#show();
  }

  /** What a link to this moment holds. */
  get query() {
    return { step: this.#following ? "" : this.#step, viewer: this.#chosen[0], beside: this.#chosen[1] ?? "" };
  }

  #seek(step, playing = false) {
    clearTimeout(this.#stepTimer);
    const more = playing && step < this.steps;
    this.#stepTimer = more ? setTimeout(() => this.#seek(this.#step + 1, true), STEP_MS / this.#speed) : 0;
    this.#playing = more || (playing && this.#live);
    this.#move(step);
  }

  #toggle() {
    const again = !this.#playing && !this.#live && this.#step === this.steps;
    this.#seek(again ? 1 : this.#step, !this.#playing);
  }

  #view(viewers) {
    this.#chosen = viewers;
    this.#shown.splice(this.#viewers.length);
    this.#move(this.#step);
  }

  #key(event) {
    if (event.defaultPrevented || event.target.closest("input, select, textarea, .table-drawer, dialog")) return;
    if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    const steps = { ArrowLeft: this.#step - 1, ArrowRight: this.#step + 1, Home: 1, End: this.steps };
    if (event.key in steps) this.#seek(steps[event.key]);
    else if (event.key === " " && !event.target.matches("button, a, summary, [data-target]")) this.#toggle();
    else return;
    event.preventDefault();
  }

  /** `name(seat)` gives a seat's words. */
  #names(name) {
    return [["everything", "Whole truth"], ["public", "Public"], ...this.#match.players.map((_, seat) => [String(seat), name(seat)])];
  }

  #viewerMenu() {
    const shown = this.#shown[0]?.viewer ?? this.#chosen[0];
    const choose = ({ target }) => {
      const chosen = this.#chosen.with(0, target.value);
      // It names the board on show until the next has arrived.
      target.value = shown;
      this.#view(chosen);
    };
    const name = (seat) => this.#match.players[seat].name;
    return html`<select aria-label="Viewer" @change=${choose}>
      ${this.#names(name).map(([viewer, words]) => html`<option value=${viewer} .selected=${viewer === shown}>${words}</option>`)}
    </select>`;
  }

  #besideButton() {
    const two = this.#viewers.length > 1;
    const other = this.#viewers[0] === "everything" ? String(this.#match.seat ?? 0) : "everything";
    return html`<button aria-pressed=${two} @click=${() => this.#view(two ? this.#viewers.slice(0, 1) : [...this.#viewers, other])}>
      ${two ? "One board" : "Side by side"}
    </button>`;
  }

  #timeline() {
    const [step, steps] = [this.#step, this.steps];
    return html`<div class="timeline">
      <div class="row tight">
        ${control("first", "First step", () => this.#seek(1))} ${control("back", "Step back", () => this.#seek(step - 1))}
        ${control(this.#playing ? "pause" : "play", this.#playing ? "Pause" : "Play", () => this.#toggle(), "primary")}
        ${control("on", "Step on", () => this.#seek(step + 1))}
        ${control("last", this.#live ? "Back to live" : "Last step", () => this.#seek(steps, this.#live))}
      </div>
      <input type="range" aria-label="Step" min="1" max=${steps} .value=${String(step)}
        @input=${({ target }) => this.#seek(target.valueAsNumber)} />
      <span class="position">${this.#following ? html`<span class="pulse"></span>` : nothing}Step ${step} of ${steps}</span>
      <label @change=${({ target }) => (this.#speed = Number(target.value))}>
        <span class="unseen">Speed</span>${select("speed", SPEEDS.map((speed) => [speed, `${speed}×`]), 1)}
      </label>
      ${PHONE.matches ? this.#viewerMenu() : this.#besideButton()}
    </div>`;
  }

  #ruled(frame) {
    return frame.result && this.#match.result ? { ...frame, result: this.#match.result } : frame;
  }

  #pane(wanted, pane, dress) {
    const match = this.#match;
    const names = this.#names((seat) => who(match, seat));
    const [seen, waiting] = [this.#shown[pane], !this.#tracks.get(wanted).has(this.#step)];
    // One viewer's secrets never stand under another's name.
    const viewer = seen?.viewer ?? wanted;
    const remark = waiting ? "Fetching this view…" : seen && !seen.told && !seen.frame.result && "This step told them nothing.";
    const label = pane ? "Second viewer" : "Viewer";
    const result = seen && this.#ruled(seen.frame).result;
    const note = pane || waiting ? null : this.#explainer?.prompt(this.#step);
    this.#tables[pane].dress({
      ...(pane ? { title: match.players[viewer] ? html`${who(match, Number(viewer))}'s view` : new Map(names).get(viewer) } : dress),
      // Whoever goes to a step has come to see its move, which the result would cover.
      resultHidden: !this.#live || this.#viewers.length > 1,
      notices: PHONE.matches ? nothing : switcher(label, names, viewer, (chosen) => this.#view(this.#viewers.with(pane, chosen))),
      result: result && html`<section class="result card">${scoreTable(match, result)}</section>`,
      banner: note,
      note: pane || waiting ? null : this.#explainer?.chances(this.#step),
      prompt: (result ? null : note) ?? (remark ? html`<p class="table-asked muted">${remark}</p>` : null),
    });
    return html`<section class="pane" aria-label="${label}'s board" aria-busy=${waiting}>
      ${seen ? this.#tables[pane].element : html`<p class="empty">Fetching this view…</p>`}
    </section>`;
  }

  /** `dress` is for the first table. */
  markup(dress) {
    if (!this.steps) return html`<div class="narrow stack"><h1>${dress.title}</h1>${dress.tag} ${NOT_YET}<a href="/">Go to the front page</a></div>`;
    return html`<div class="theatre ${this.#explainer ? "explained" : ""}">
      <div class="panes">${this.#viewers.map((viewer, pane) => this.#pane(viewer, pane, dress))}</div>
      ${this.#timeline()} ${this.#explainer?.markup(this.#step, this.steps, this.#viewers)}
    </div>`;
  }
}
