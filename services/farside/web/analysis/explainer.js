// What stands under a replay's timeline: the graph, what it says of this step, and the whole analysis in a dialog.

import { badge, sentence, who } from "../board/seats.js";
import { Dialog } from "../shell/dialog.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { Graph } from "./graph.js";
import { CAVEAT, percent, Source, signed, styled } from "./source.js";
import { summaryTable } from "./summary.js";

// As in analysis.css, where such a screen has no room for words beside the graph.
const SMALL = matchMedia("(max-width: 44rem), (max-height: 30rem)");

// As `KEY_SWING_MIN` in review.py. A key moment with a smaller swing is one only for being a poor move.
const KEY_SWING_MIN = 0.05;

const KEY = html`<span class="line-key"></span> in truth <span class="line-key judged"></span> as the seat could judge`;

const plain = ({ players }, text) =>
  text.replace(/\{\{|\}\}|\{(\d+)\}/g, (mark, seat) => (seat ? players[seat].name : mark[0]));

export class Explainer {
  /** Settles once it can be drawn. */
  static styled = styled;
  #details = Object.assign(document.createElement("div"), { className: "analysis-details stack" });
  #match;
  #seek;
  #source;
  #graph;
  #dialog;

  constructor(match, seek, redraw, signal) {
    [this.#match, this.#seek] = [match, seek];
    this.#source = new Source(match, redraw, signal);
    this.#graph = new Graph(redraw, signal);
    this.#dialog = new Dialog(signal);
    SMALL.addEventListener("change", redraw, { signal });
  }

  reach(steps) {
    return this.#source.reach(steps);
  }

  /** On a small screen, what is said of a step takes the place of the table's prompt. */
  prompt(step) {
    const note = SMALL.matches && this.#note(step, true);
    return note ? html`<p class="table-asked step-note" tabindex="0" role="status">${note}</p>` : null;
  }

  /** Each seat's chance in a line, for a screen that has no room for the table of figures. */
  chances(step) {
    const { seats, steps } = this.#source.analysis;
    if (!steps) return null;
    const at = Math.min(step, steps);
    const figure = ({ truth }, seat) =>
      html` <b>${badge(seat)}<span class="unseen">${this.#match.players[seat].name} </span>${percent(truth[at - 1])}</b>`;
    return html`<span class="chances-line ${seats.length > 4 ? "crowded" : ""}">${at < step ? `At step ${at}` : "To win"}:${seats.map(figure)}</span>`;
  }

  /** Only key moments and poor moves have one. A `short` one leaves out what the news tells. */
  #note(step, short = false) {
    const [match, { key_moments: moments, poor_moves: poorMoves }] = [this.#match, this.#source.analysis];
    const [moment, poor] = [moments, poorMoves].map((all) => all.find((each) => each.step === step));
    if (!moment && !poor) return null;
    const better = poor && html`<b class="poor">Poor move.</b> ${sentence(match, poor.sentence)}`;
    if (poor && short) return html`${who(match, poor.seat)}: ${better} ${this.#played(poor)}`;
    if (poor && Math.abs(moment?.swing ?? 0) < KEY_SWING_MIN) return html`${this.#played(poor)} ${better}`;
    return html`${this.#told(moment)} ${better}`;
  }

  #told({ sentence: words, luck, choice }) {
    const parts = `Luck\u00a0${signed(luck)}, choice\u00a0${signed(choice)}.`;
    const isMixed = signed(luck) !== "0" && signed(choice) !== "0";
    return html`${sentence(this.#match, words)} ${isMixed ? html`<span class="muted">${parts}</span>` : nothing}`;
  }

  #played({ seat, played }) {
    return sentence(this.#match, `{${seat}} plays “${played}”.`);
  }

  #figures(step) {
    const { seats, steps } = this.#source.analysis;
    const at = Math.min(step, steps) - 1;
    const row = ({ truth, judged, luck, choice }, seat) => html`<tr>
      <th scope="row">${who(this.#match, seat)}</th>
      <td>${percent(truth[at])}</td><td>${percent(judged[at])}</td><td>${signed(luck[at])}</td><td>${signed(choice[at])}</td>
    </tr>`;
    return html`<table class="analysis-table">
      <thead><tr><th>Step ${at + 1}</th><th>Truth</th><th>Judged</th><th>Luck</th><th>Choice</th></tr></thead>
      <tbody>${seats.map(row)}</tbody>
    </table>`;
  }

  #whole(step) {
    const [match, { analysis, progress }] = [this.#match, this.#source];
    const opening = html`<p>${CAVEAT} ${analysis.doubt}</p>${progress ? html`<p class="notice">${progress}</p>` : nothing}`;
    if (!analysis.steps) return opening;
    const item = (to, words) => {
      const go = () => {
        this.#dialog.close();
        this.#seek(to);
      };
      return html`<li><button @click=${go}><span><b>Step ${to}.</b> ${words}</span></button></li>`;
    };
    const moment = (each) => item(each.step, this.#note(each.step));
    const poor = (each) => item(each.step, html`${this.#played(each)} ${sentence(match, each.sentence)}`);
    const list = (heading, items) => (items.length ? html`<h3>${heading}</h3><ol>${items}</ol>` : nothing);
    return html`${opening}
      <h3>The chance to win</h3>
      <p class="muted small">${KEY}. A red dot is a poor move.</p>
      ${this.#figures(step)}
      <p class="muted small">
        Choice is what a move gave away, beside the best that the bot finds on what the mover knew. Luck is the rest of
        the swing: the dice, what was hidden, and what the bot hadn't seen coming.
      </p>
      ${list("Key moments", analysis.key_moments.map(moment))} ${list("Poor moves", analysis.poor_moves.map(poor))}
      <h3>${match.result && !progress ? "The whole match" : "So far"}</h3>
      ${summaryTable(match, analysis)}`;
  }

  /** `viewers` are those whose boards are on show. */
  markup(step, steps, viewers) {
    const [match, { analysis, progress }] = [this.#match, this.#source];
    if (analysis.status === "none") return html`<p class="explainer none muted">No graph. ${progress}</p>`;
    const viewed = viewers.map(Number).filter(Number.isInteger);
    const describe = ({ step: at, sentence: words }) => {
      const poor = analysis.poor_moves.find((each) => each.step === at);
      return `Key moment, step ${at}: ${plain(match, poor ? `${words} Poor move. ${poor.sentence}` : words)}`;
    };
    const graph = this.#graph.markup(analysis, { step, steps, viewed, seek: this.#seek, describe });
    render(analysis.steps ? graph : html`<p>${progress}</p>`, this.#graph.element);
    if (this.#details.isConnected) render(this.#whole(step), this.#details);
    const open = () => {
      render(this.#whole(step), this.#details);
      // The dialog would focus its first button, which may be far down.
      Object.assign(this.#details, { tabIndex: -1, autofocus: true });
      const closer = html`<div class="stack dialog-end"><button @click=${this.#dialog.close}>Close</button></div>`;
      this.#dialog.show("Analysis", this.#details, closer);
      this.#details.closest("dialog").scrollTop = 0;
    };
    const caveat = analysis.doubt ? "A bot's rough guess" : "A bot's estimates";
    const usual = html`<span class="muted">${KEY}. ${(analysis.steps && progress) || analysis.doubt || CAVEAT}</span>`;
    return html`<section class="explainer" aria-label="Analysis">
      ${this.#graph.element}
      <div class="figures" tabindex="0" role="group" aria-label="Chances at this step">${analysis.steps ? this.#figures(step) : nothing}</div>
      <button class="more" aria-haspopup="dialog" @click=${open}><b>Analysis</b> <small>${caveat}</small></button>
      <p class="step-note" tabindex="0" role="status">${SMALL.matches ? nothing : (this.#note(step) ?? usual)}</p>
    </section>`;
  }
}
