// What the lobby's buttons do. The forms are fetched only by those who open one.

import { joinQueue } from "../setup/queue.js";
import { call, Refusal } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";

export async function joinTable({ invitation, game, table_size }) {
  // The invitation's page asks which side to play on.
  if ((await gameCalled(game)).pair_table_sizes?.includes(table_size)) return go(`/join/${invitation}`);
  await signedIn();
  const match = await call("JoinMatch", { invitation }).catch((error) => {
    throw error.code === "not_found" ? new Refusal(error.code, "That table has just filled or closed.") : error;
  });
  go(`/matches/${match.match_id}`);
}

export async function joinWaiting(queue) {
  await signedIn();
  go(await joinQueue(queue));
}

const form =
  (name) =>
  async (...given) =>
    (await import("./forms.js"))[name](...given);

export const openTable = form("openTable");
export const challenge = form("challenge");
export const choose = form("choose");
