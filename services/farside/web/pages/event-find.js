// Finds a player's table by name, with no sign-in. Left open, it shows their table in each new round.

import { isArenaRound } from "../event/arena.js";
import { PlaceClaim } from "../event/claim.js";
import { EventPage } from "../event/frame.js";
import { isBye, isOpen, tableCard } from "../event/tables.js";
import { addressOf, nameOf, statusOf } from "../event/words.js";
import { html, nothing } from "../vendor/lit-html.js";

const FOUND_MAX = 8;
const TYPING_MS = 200;

export default function (page) {
  const view = new EventPage(page, { tab: "/find", fetch, body });
  const claim = new PlaceClaim(view);
  let search = page.query.get("name") ?? "";
  let typing = 0;
  page.signal.addEventListener("abort", () => clearTimeout(typing));

  function fetch(event, read) {
    if (!search) return null;
    // A director's `event.round` may be a draft, which is nobody's table yet.
    const stage = event.stages.at(-1);
    const round = stage && stage.first_round + stage.rounds_released - 1;
    const refused = () => null;
    return {
      found: read("ListEntrants", { search, limit: FOUND_MAX }, refused),
      round: round && read("GetRound", { round, search, limit: FOUND_MAX + 1 }, refused),
    };
  }

  function type({ target }) {
    clearTimeout(typing);
    typing = setTimeout(() => {
      search = target.value.trim();
      view.choose({ name: search });
    }, TYPING_MS);
  }

  function whereIs(event, entrant, round, isOnly) {
    const inArena = round && isArenaRound(event, round);
    const isThem = (seat) => seat.entrant.entrant === entrant.entrant;
    const table = round?.tables.find((each) => each.seats.some(isThem) && (!inArena || isOpen(each)));
    const without =
      statusOf(entrant) ??
      (inArena ? "not at a table now" : round ? "no table in this round" : "entered, and waiting for the first round");
    return html`<article class="card stack found">
      <div class="row spread">
        <h3><bdi>${nameOf(entrant)}</bdi></h3>
        ${!table ? html`<p class="muted">${without}</p>` : isBye(table) ? html`<p><strong>Bye</strong></p>` : html`<p><strong>Table ${table.table}</strong> seat ${table.seats.findIndex(isThem) + 1}</p>`}
      </div>
      ${claim.offer(event, entrant)}
      ${table && isOnly && !isBye(table) ? tableCard(event, table) : nothing}
    </article>`;
  }

  function results(event, { found, round }) {
    if (!found?.entrants.length) return html`<p class="empty">No player has that name.</p>`;
    if (found.paging.total > FOUND_MAX)
      return html`<p class="muted">${found.paging.total} players have that in their name. Type a little more.</p>`;
    return html`${round ? html`<h2>${round.name}</h2>` : nothing}
      ${found.entrants.map((entrant) => whereIs(event, entrant, round, found.entrants.length === 1))}`;
  }

  function body(event, data) {
    return html`<div class="stack finder-page">
      <label class="field">Find your table
        <input type="search" maxlength="80" autocomplete="off" placeholder="Your name" value=${page.query.get("name") ?? ""} @input=${type} />
      </label>
      <div class="stack" role="status">${data ? results(event, data) : nothing}</div>
      ${event.settings.self_report ? html`<p class="muted small">To report a result, go to <a href=${addressOf(event)}>the event's page</a>${event.you ? "" : " with your personal link. If you have none, find your name here and choose “This is me”"}.</p>` : nothing}
    </div>`;
  }
}
