// The field of a series' final, until it starts.

import { html, nothing } from "../vendor/lit-html.js";
import { entrantLink } from "./words.js";

export function finalistsCard(event) {
  if (!event.finalists) return nothing;
  return html`<section class="card stack">
    <div class="row spread"><h2>Finalists</h2><a href="/series/${event.series_id}">Season table</a></div>
    <ol class="finalists">${event.finalists.entrants.map((each) => html`<li>${entrantLink(event, each)}</li>`)}</ol>
    <p class="muted small">${event.finalists.how}</p>
  </section>`;
}
