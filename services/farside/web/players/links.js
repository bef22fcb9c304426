// Players by name.

import { call } from "../shell/api.js";
import { tag } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

export const isHostedBot = ({ player_id }) => player_id.startsWith("bot:");

export const playerLink = (player) =>
  isHostedBot(player)
    ? html`<bdi>${player.name}</bdi>`
    : html`<span><a href="/players/${player.player_id}"><bdi>${player.name}</bdi></a> ${tag(player.bot && "bot")}</span>`;

/** The ids of usernames or ids that were typed with commas. */
export async function idsOf(typed) {
  const named = typed.split(",").map((each) => each.trim()).filter(Boolean);
  return Promise.all(named.map(async (player_id) => (await call("GetProfile", { player_id })).player_id));
}
