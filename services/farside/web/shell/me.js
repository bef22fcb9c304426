// Who uses this browser. A newcomer becomes a guest only when they first need to be someone.

import { html, nothing } from "../vendor/lit-html.js";
import { call } from "./api.js";
import { keep, kept } from "./storage.js";
import { field } from "./widgets.js";

const STARS = ["Altair", "Antares", "Capella", "Deneb", "Lyra", "Mira", "Polaris", "Rigel", "Sirius", "Vega"];

/** Fires "change" on signing in or out. */
export const identity = new EventTarget();

/** Fires "listed", with the reader's matches in play as its `detail`, each time that a page has fetched them. */
export const ownMatches = new EventTarget();

/** `{player_id, name, token}`, or null. */
export const me = () => kept("me");

export const isMe = ({ player_id }) => player_id === me()?.player_id;

// It outlasts the page, as a newcomer may take the guided match before they sit down.
let typedName = "";

export function become(player) {
  typedName = "";
  keep("me", player);
  keep("signed-out", null);
  identity.dispatchEvent(new Event("change"));
}

const suggestedName = `${STARS[Math.floor(Math.random() * STARS.length)]} ${10 + Math.floor(Math.random() * 90)}`;

/** For a form that a newcomer may fill in. Pass its value to `signedIn`. */
export const nameField = () =>
  me() ? nothing : field("Your name", html`<input name="name" maxlength="80" autocomplete="nickname" placeholder=${suggestedName}
    value=${typedName} @input=${({ target }) => (typedName = target.value)} />`);

let joining = null;

/** Has real-time matches wait for this player's Ready, for the next hour. A match is no worse if this fails. */
export const askForReadyChecks = () => me() && call("AskForReadyChecks", {}, { repeat: false }).catch(() => {});

/** Whatever asks while a guest is being made waits for that same guest. */
export async function signedIn(name = typedName) {
  if (!me()) {
    joining ??= call("CreateGuest", { name: name.trim() || suggestedName })
      .then(({ token }) => adopt(token))
      .finally(() => (joining = null));
    await joining;
  }
  await askForReadyChecks();
  return me();
}

export async function adopt(token) {
  become({ ...(await call("GetMe", {}, { token })), token });
}

export const amAdmin = async () => Boolean(me()) && (await call("GetProfile", { player_id: me().player_id })).admin;
