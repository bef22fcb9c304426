// The matchmaking queue: the form's rated terms, joining, and the reader's own tickets.

import { call } from "../shell/api.js";
import { checkbox } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { clockInWords, readClock } from "./clocks.js";
import { canBeRated, optionsTitle, ratedRules, variantsAt, whyNotRated } from "./rated.js";

const BOTS_AFTER_S = 30;
const BOTS = `Let bots fill the table after ${BOTS_AFTER_S} seconds`;

export const BOTS_ALONE = "If no other person joins, you play the bots and the match isn't rated.";

/** `values` are the form's, as they stand. */
export function queueFields(game, values = {}) {
  const size = values.players ?? Math.max(2, game.min_players);
  const possible = canBeRated(game, size);
  const options = ratedRules(game) && ` ${ratedRules(game)}`;
  const titles = [options ? "Ranked" : "Standard", ...variantsAt(game, size).map(({ title }) => title)];
  const which = `${new Intl.ListFormat("en").format(titles)} ${titles.length > 1 ? "are each rated separately" : "is rated"}. Other options are unrated.`;
  const rated = checkbox("rated", "Rated", { help: `The match counts toward your rating.${options} ${which}` });
  // A box of its own, which starts empty: someone who asks for a rated match doesn't expect bots.
  const ratedBots = html`<div>${checkbox("rated_bots", BOTS, { help: BOTS_ALONE })}</div>`;
  return html`${possible ? rated : html`<p class="muted small">${whyNotRated(game, size)}</p>`}
  ${possible && values.rated ? ratedBots : checkbox("bots", BOTS, { checked: true })}`;
}

/** Gives the queue page's address. Someone who is in that queue already gets their place back. */
export async function joinQueue({ game, table_size, clock, rated, options, bots_after_s, replaces, with_partner }) {
  const request = { game, table_size, clock, rated, options, bots_after_s, replaces, with_partner, resume: true };
  return `/queue/${(await call("CreateTicket", request)).ticket_id}`;
}

export const startQueueing = (game, values, options) =>
  joinQueue({
    game: game.id,
    table_size: Number(values.players),
    clock: readClock(values),
    rated: "rated" in values,
    options,
    with_partner: "with_partner" in values,
    bots_after_s: "bots" in values || "rated_bots" in values ? BOTS_AFTER_S : null,
  });

export function ticketTerms(ticket, game) {
  const { table_size, clock, rated, bots_after_s = null } = ticket;
  const counts = rated ? (bots_after_s === null ? "rated" : "rated if another person joins") : "unrated";
  return [optionsTitle(ticket, game), `${table_size} players`, clockInWords(clock), counts].filter(Boolean).join(" · ");
}

/** `games` are the server's. */
export function ticketLinks(tickets, games) {
  const gameOf = (ticket) => games.find(({ id }) => id === ticket.game);
  const link = (ticket) => html`<p class="notice">
    <a href="/queue/${ticket.ticket_id}">Back to the queue for ${gameOf(ticket)?.title ?? ticket.game}</a><br />
    <small>${ticketTerms(ticket, gameOf(ticket))}</small>
  </p>`;
  return tickets.length ? html`<h2>In the queue</h2>${tickets.map(link)}` : nothing;
}
