// An event's terms of art, as players read them.

import { isolated } from "../shell/text.js";
import { clockTime, counted, when } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

/** Name, a column's heading, and what it is. */
export const TIEBREAKS = {
  buchholz: ["Buchholz", "Buch", "The sum of your opponents' points. A round with several opponents adds their average, so that a smaller table costs nothing. It is higher if you met stronger players."],
  "buchholz-cut-1": ["Buchholz Cut-1", "Cut-1", "Buchholz without its least round."],
  "sonneborn-berger": ["Sonneborn-Berger", "S-B", "Each opponent's points, weighted by how well you did against them. A round with several opponents adds their average."],
  "direct-encounter": ["Direct encounter", "Direct", "The place among those still level, by their games with each other. 1 is best, and 0 decided nothing."],
  wins: ["Wins", "Wins", "Tables won, byes and forfeits too."],
  "games-won": ["Games won", "Won", "Tables won by play."],
  "game-score": ["Game score", "Score", "The sum of the scores in the games themselves."],
};

const ENTRANT_STATUSES = { unpaired: "no partner", waiting: "waiting list", next_season: "next season", absent: "absent", withdrawn: "withdrawn" };
export const statusOf = ({ status, disqualified, paused }) => (disqualified ? "disqualified" : paused ? "paused" : ENTRANT_STATUSES[status]);

/** The name of a round, by its number in the event. */
export const roundName = (event, number) => (event.round?.round === number ? event.round.name : event.stages.flatMap(({ round_names }) => round_names)[number - 1]);

export const isGoing = ({ status }) => status === "registration" || status === "running";

/** For a boxed game, or one that is no longer hosted, a stand-in. */
export const gameOf = ({ game: id, boxed_game }, hosted) =>
  hosted.find((game) => game.id === id) ??
  { id, title: boxed_game || id, min_players: 2, max_players: 16, board_files: [], bots: [], options_schema: {}, rated_table_sizes: [], pair_table_sizes: [] };

/** An event that begins with an arena is called one. */
export const kindOf = ({ kind, status, open_arena, settings }) =>
  settings.stages[0]?.format === "arena" ? `arena${status === "registration" || open_arena ? ", drop in" : ""}` : kind;

export const fieldInWords = ({ entrants, unpaired, settings }) =>
  settings.pairs ? `${counted(entrants, "pair")}${unpaired ? ` and ${unpaired} without a partner` : ""}` : counted(entrants, "player");

export const isKnockout = ({ layout }) => layout === "bracket";
export const addressOf = (event, rest = "") => `/events/${event.event_id}${rest}`;
export const joinAddress = (event, code = event.settings.code) => addressOf(event, code ? `?code=${encodeURIComponent(code)}` : "");

export const figure = (number) => number.toLocaleString([], { maximumFractionDigits: 2, useGrouping: false });
export const pointsInWords = (points) => `${figure(points)} ${points === 1 ? "point" : "points"}`;

/** A moment, and if it is still to come, how far off it is. */
export const due = (unixMs) =>
  html`${when(unixMs)}${unixMs > Date.now() ? html` <span class="countdown" role="timer">(in ${clockTime(unixMs - Date.now())})</span>` : ""}`;

/** Hosted bots and namesakes share a name, so they get their number too. A bot that only fills tables has no place to number. */
export const nameOf = ({ entrant, player, shares_name, status }) =>
  isolated(player.name) + (status === "filler" ? "" : shares_name ? ` (no. ${entrant})` : player.player_id.startsWith("bot:") && !/\d$/.test(player.name) ? ` ${entrant}` : "");

/** A very long word in a name is set smaller, so that it needn't break. */
export function wholeName(entrant) {
  const part = (text, index) => (index % 2 ? html`<span class="long-word ${text.length > 24 ? "may-break" : ""}" .style=${`--letters: ${text.length}`}>${text}</span>` : text);
  return html`<bdi>${nameOf(entrant).split(/([^\s-]{16,})/u).map(part)}</bdi>`;
}

/** Someone whose place a substitute has taken is linked to their profile, since the place's page is another's. */
export function entrantLink(event, entrant) {
  const { player_id } = entrant.player;
  if (entrant.status === "filler") return html`<span class="entrant">${wholeName(entrant)}</span>`;
  const address = entrant.replaced && !player_id.startsWith("bot:") ? `/players/${player_id}` : addressOf(event, `/entrants/${entrant.entrant}`);
  return html`<a class="entrant" href=${address}>${wholeName(entrant)}</a>`;
}

export const teamOf = ({ team }) => (team ? html`<small class="team muted"><bdi>${team}</bdi></small>` : "");

export const isYou = (event, entrant) => event.you?.entrant.player.player_id === entrant.player.player_id;
