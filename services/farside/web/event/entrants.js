// Everyone who has entered, as a table.

import { isFound } from "../shell/text.js";
import { tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { entrantLink, isYou, statusOf } from "./words.js";

const SEARCHED_FROM = 8;
const searches = new WeakMap();

/** `view` is the EventPage. `controls(entrant)` goes at the end of each row. */
export function entrantsTable(view, entrants, controls) {
  const [{ event }, search] = [view, searches.get(view) ?? ""];
  const found = search ? entrants.filter((each) => isFound(search, each.player.name)) : entrants;
  const type = ({ target }) => view.draw(searches.set(view, target.value));
  if (!entrants.length) return html`<p class="empty">Nobody has entered yet.</p>`;
  const rated = entrants.some(({ rating }) => rating !== null);
  const checking = event.status === "registration" && event.settings.check_in;
  const row = (each) => html`<tr class=${isYou(event, each) ? "you" : ""}>
    <td class="number muted">${each.entrant}</td>
    <td class="name">
      ${entrantLink(event, each)} ${tag(isYou(event, each) && "you")} ${tag(each.player.bot && "bot")} ${tag(statusOf(each))}
      ${tag(checking && each.checked_in && "✓ checked in", "advances")}
    </td>
    ${rated ? html`<td class="number muted">${each.rating === null ? "" : Math.round(each.rating)}</td>` : nothing}
    ${controls ? html`<td class="controls">${controls(each)}</td>` : nothing}
  </tr>`;
  return html`${entrants.length < SEARCHED_FROM ? nothing : html`<input class="no-print" type="search" aria-label="Find a player" placeholder="Find a player" @input=${type} />`}
  <table class="entrants">
    <thead>
      <tr><th class="number">No.</th><th>Player</th>${rated ? html`<th class="number">Rating</th>` : nothing}${controls ? html`<td></td>` : nothing}</tr>
    </thead>
    <tbody>${found.map(row)}</tbody>
  </table>
  ${found.length ? nothing : html`<p class="empty">No player has that name.</p>`}`;
}
