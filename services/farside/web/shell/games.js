// The games that this server hosts, and where their files are.

import { call, Refusal } from "./api.js";
import { counted } from "./widgets.js";

let listed = null;

export async function games({ fresh = false } = {}) {
  if (fresh || !listed) listed = (await call("ListGames")).games;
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

export const playerRange = ({ min_players: least, max_players: most }) =>
  least === most ? counted(most, "player") : `${least}–${most} players`;
