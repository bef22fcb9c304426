// Who has entered an event.

import { entrantsTable } from "../event/entrants.js";
import { EventPage } from "../event/frame.js";
import { html } from "../vendor/lit-html.js";

export default function (page) {
  const body = (_, { entrants }) => html`<section class="card sheet">${entrantsTable(view, entrants)}</section>`;
  const view = new EventPage(page, { tab: "/entrants", fetch: (_, ask) => ask("ListEntrants"), body });
}
