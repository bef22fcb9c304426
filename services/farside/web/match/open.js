// Fetches all that a page needs to draw a match.

import { loadBoard } from "../board/load.js";
import { call } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { me } from "../shell/me.js";
import { isolated } from "../shell/text.js";

export async function openMatch(match_id, options) {
  const match = await call("GetMatch", { match_id }, options);
  const game = await gameCalled(match.game, { fresh: true });
  return { match, game, board: await loadBoard(game) };
}

export const hasStarted = ({ status }) => status !== "waiting" && status !== "cancelled";

export const isCaster = (match) => match.casters.some((caster) => caster.player_id === me()?.player_id);

/** The match, with each seat that is kept for someone under their name. */
export const asPlanned = (match) => ({
  ...match,
  players: match.players.map((player, seat) => (player.player_id === "open" && match.invited[seat]) || player),
});

export const namesOf = (players) => new Intl.ListFormat("en").format(players.map((player) => isolated(player.name)));
