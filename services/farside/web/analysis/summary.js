// What luck and choice did for each seat over a whole match.

import { who } from "../board/seats.js";
import { html, nothing } from "../vendor/lit-html.js";
import { CAVEAT, percent, Source, signed, styled } from "./source.js";

// Whoever goes straight on to a rematch costs the server no analysis.
const BEGIN_AFTER_MS = 1_500;

export function summaryTable(match, { seats, doubt, poor_moves: poor }) {
  const row = (own, seat) => html`<tr>
    <th scope="row">${who(match, seat)}</th>
    <td>${signed(own.total_luck)}</td>
    <td>${signed(own.total_choice)}</td>
    <td>${poor.filter((each) => each.seat === seat).length} of ${own.moves_weighed}</td>
  </tr>`;
  return html`<table class="analysis-table">
      <thead><tr><th>Player</th><th>Luck</th><th>Choices</th><th>Poor moves</th></tr></thead>
      <tbody>${seats.map(row)}</tbody>
    </table>
    <p class="muted small">
      The points that luck, and everyone's choices, added to a chance that began at ${percent(seats[0].start)}.
      ${CAVEAT} ${doubt}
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
    const address = `/matches/${this.#match.match_id}/replay?step=${largest?.step}`;
    const body = () => html`${summaryTable(this.#match, analysis)}
      ${largest ? html`<a class="button" href=${address}>See the largest swing</a>` : nothing}`;
    return html`<section class="analysis-summary stack" aria-label="Luck and choice">
      <h3>Luck and choice</h3>
      ${progress ? html`<p class="muted">${progress}</p>` : body()}
    </section>`;
  }
}
