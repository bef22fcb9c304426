// Who uses this browser. A newcomer becomes a guest only when they first need to be someone.

import { call } from "./api.js";
import { keep, kept } from "./storage.js";

const STARS = ["Altair", "Antares", "Capella", "Deneb", "Lyra", "Mira", "Polaris", "Rigel", "Sirius", "Vega"];

/** Fires "change" on signing in or out. */
export const identity = new EventTarget();

/** `{player_id, name, token}`, or null. */
export const me = () => kept("me");

export function become(player) {
  keep("me", player);
  identity.dispatchEvent(new Event("change"));
}

export const suggestedName = `${STARS[Math.floor(Math.random() * STARS.length)]} ${10 + Math.floor(Math.random() * 90)}`;

export async function signedIn(name = suggestedName) {
  if (!me()) await adopt((await call("CreateGuest", { name })).token);
  return me();
}

export async function adopt(token) {
  become({ ...(await call("GetMe", {}, { token })), token });
}

/** A token that the server no longer knows would have every call refused. */
export async function recognise() {
  try {
    if (me()) await adopt(me().token);
  } catch (refusal) {
    if (refusal.code === "unauthenticated") become(null);
  }
}
