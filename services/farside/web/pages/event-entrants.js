// Who has entered an event.

import { entrantsPager, entrantsTable } from "../event/entrants.js";
import { EventPage } from "../event/frame.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  const body = (event, answer) => html`<section class="card sheet">${entrantsTable(event, pager, answer)}</section>
    ${answer.paging?.total > answer.entrants.length ? html`<p class="no-print"><button class="slim" @click=${view.print}>Print them all</button></p>` : nothing}`;
  const view = new EventPage(page, { tab: "/entrants", fetch: (_, read) => read("ListEntrants", pager.asked), body });
  const pager = entrantsPager(view);
}
