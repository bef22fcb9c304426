// A league's seasons, with their champions.

import { EventPage } from "../event/frame.js";
import { addressOf, entrantLink } from "../event/words.js";
import { counted, tag, when } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

function body(event) {
  const season = ({ stage, name, groups, began_ms, finished_ms, winners, note }) => html`<section class="card stack season">
    <h2>${name} ${tag(!finished_ms && "in play")}</h2>
    ${winners.length ? html`<p class="row">Won by <strong class="row">${winners.map((each) => entrantLink(event, each))}</strong></p>` : ""}
    ${note ? html`<p class="small">${note}</p>` : ""}
    <small class="muted">${when(began_ms)}${finished_ms ? html` to ${when(finished_ms)}` : ""}</small>
    <p class="row">
      <a href=${addressOf(event, `/standings?stage=${stage}`)}>${counted(groups.length, "division")}</a> ·
      <a href=${addressOf(event, `/pairings?stage=${stage}`)}>Fixtures</a>
    </p>
  </section>`;
  return event.stages.length ? html`<div class="grid">${event.stages.toReversed().map(season)}</div>` : html`<p class="empty">No season has begun yet.</p>`;
}

export default function (page) {
  new EventPage(page, { tab: "/archive", body });
}
