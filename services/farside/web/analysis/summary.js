// What luck and choice did for each seat over a whole match.

import { sentence, who } from "../board/seats.js";
import { html, nothing } from "../vendor/lit-html.js";
import { CAVEAT, percent, Source, signed, styled } from "./source.js";

// Whoever goes straight on to a rematch costs the server no analysis.
const BEGIN_AFTER_MS = 1_500;

export function summaryTable(match, { seats, poor_moves: poor }) {
  const row = (own, seat) => html`<tr>
    <th scope="row">${who(match, seat)}</th>
    <td>${signed(own.total_luck)}</td>
    <td>${signed(own.own_choice)}</td>
    <td>${signed(own.total_choice - own.own_choice)}</td>
    <td>${own.moves_weighed ? `${poor.filter((each) => each.seat === seat).length} of ${own.moves_weighed}` : "none"}</td>
  </tr>`;
  return html`<table class="analysis-table">
      <thead><tr><th>Player</th><th>Luck</th><th>Own play</th><th>Others' play</th><th>Poor moves</th></tr></thead>
      <tbody>${seats.map(row)}</tbody>
    </table>
    <p class="muted small">
      The chance to win began at ${percent(seats[0].start)}, and moved by these percentage points. Play counts only what a
      move gave away, so 0 is the best own play.
    </p>`;
}

/** For the result of a match. */
export class Summary {
  #match;
  #source;

  constructor(match, redraw, signal) {
    this.#match = match;
    this.#source = new Source(match, redraw, signal);
    setTimeout(() => Promise.resolve(styled).then(() => this.#source.reach()), BEGIN_AFTER_MS);
  }

  get markup() {
    const { analysis, progress } = this.#source;
    const weight = (moment) => Math.abs(moment.swing);
    const [largest] = [...analysis.key_moments].sort((a, b) => weight(b) - weight(a));
    const { match_id, seat } = this.#match;
    const [worst] = analysis.poor_moves.filter((each) => each.seat === seat).sort((a, b) => b.cost - a.cost);
    const link = (query, words) => html`<a class="button" href="/matches/${match_id}/replay?${query}">${words}</a>`;
    // A poor move was judged on what the player knew, so it opens through their eyes.
    const body =
      () => html`${seat === null ? nothing : html`<p>${sentence(this.#match, analysis.seats[seat].sentence)}</p>`}
      ${worst ? link(`step=${worst.step}&viewer=${seat}`, "See your worst move") : nothing}
      ${largest ? link(`step=${largest.step}`, "See the largest swing") : nothing}
      ${summaryTable(this.#match, analysis)}
      <p class="muted small">${CAVEAT} ${analysis.doubt}</p>`;
    return html`<section class="analysis-summary stack" aria-label="Luck and choice" tabindex="-1">
      <h3>Luck and choice</h3>
      ${progress ? html`<p class="muted">${progress}</p>` : body()}
    </section>`;
  }
}
