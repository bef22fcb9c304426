// Everyone who has entered, as a table.

import { tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { Pager } from "./pager.js";
import { entrantLink, isYou, statusOf, teamOf } from "./words.js";

const SEARCHED_FROM = 8;

export const entrantsPager = (view) => new Pager(view, "players", { searchedFrom: SEARCHED_FROM });

/** Takes the answer of ListEntrants. `controls(entrant)` goes at the end of each row. */
export function entrantsTable(event, pager, { entrants, paging }, controls) {
  if (!entrants.length) return pager.around(paging, html`<p class="empty">Nobody has entered yet.</p>`);
  const rated = entrants.some(({ rating }) => rating !== null);
  const checking = event.status === "registration" && event.settings.check_in;
  const row = (each) => html`<tr class=${isYou(event, each) ? "you" : ""}>
    <td class="number muted">${each.entrant}</td>
    <td class="name">
      ${entrantLink(event, each)} ${tag(isYou(event, each) && "you")} ${teamOf(each)} ${tag(each.player.bot && "bot")} ${tag(statusOf(each))}
      ${tag(checking && each.checked_in && "✓ checked in", "advances")}
    </td>
    ${rated ? html`<td class="number muted">${each.rating === null ? "" : Math.round(each.rating)}</td>` : nothing}
    ${controls ? html`<td class="controls">${controls(each)}</td>` : nothing}
  </tr>`;
  return pager.around(paging, html`<table class="entrants">
    <thead>
      <tr><th class="number">No.</th><th>Player</th>${rated ? html`<th class="number">Rating</th>` : nothing}${controls ? html`<td></td>` : nothing}</tr>
    </thead>
    <tbody>${entrants.map(row)}</tbody>
  </table>`);
}
