// The games that this server hosts, and where their files are.

import { call, connection, Refusal } from "./api.js";
import { counted } from "./widgets.js";

let listed = null;

// Over HTTP the list comes packed, and only when it has changed. The socket waits out an outage.
async function list() {
  const answer = connection.away ? null : await fetch("/v1/games").catch(() => null);
  return answer?.ok ? answer.json() : call("ListGames");
}

export async function games({ fresh = false } = {}) {
  if (fresh || !listed) listed = (await list()).games;
  return listed;
}

export async function gameCalled(id, options) {
  const game = (await games(options)).find((each) => each.id === id);
  if (!game) throw new Refusal("unknown_game", `This server doesn't host a game called “${id}”.`);
  return game;
}

/** The address of one of a game's files, or null if it has none of that name. */
export const fileOf = (game, name) =>
  game.board_files.includes(name) ? `/boards/${game.id}/${game.board_digest}/${name}` : null;

/** Only such a game has hints and an analysis. */
export const hasExpert = (game) => game.bots.includes("expert");

export const playerRange = ({ min_players: least, max_players: most }) =>
  least === most ? counted(most, "player") : `${least}–${most} players`;
