// What an admin may do to a player.

import { call } from "../shell/api.js";
import { linkToShare } from "../shell/qr.js";
import { go } from "../shell/router.js";
import { field, tag } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";
import { askToMerge } from "./merge.js";

export const A_BAN = "A ban shuts a player and their bots out. They lose every match in play, and are withdrawn from their events. Lifting the ban undoes neither.";
const LIFTING_A_BAN = "They and their bots can play again. The matches that they lost stay lost, and a director must let them back into any event that has started.";

export const marksOf = (profile) => [tag(profile.admin && "admin", "strong"), " ", tag(profile.bot && "bot"), " ", tag(profile.banned && "banned", "relegated"), " ", tag(profile.muted && "muted", "relegated")];

const reason = () => field("Reason", html`<input name="reason" maxlength="500" autocomplete="off" />`, "Kept in the player's record.");

/** `changed(deleted)` is awaited after each order. */
export function managePlayer(dialog, { player_id, name, username, admin, banned, muted, name_locked, bot }, changed) {
  const order = (button, method, { request, said, ...question }) => {
    const send = async (values) => {
      const answer = await call(method, { player_id, ...request, ...values });
      await changed(method === "DeletePlayer");
      return said?.(answer);
    };
    return [button, () => dialog.ask({ heading: `${button}: ${name}`, button, send, ...question })];
  };
  dialog.menu(name, [
    order("Rename", "RenamePlayer", { about: "They can't change it until an admin unlocks it.", fields: [field("Name", html`<input name="name" required maxlength="80" value=${name} />`), reason()] }),
    name_locked && order("Unlock the name", "RenamePlayer", { about: "They can choose their own name again.", request: { unlock: true } }),
    username && order("Change the username", "RenamePlayer", {
      about: "The old one is shown nowhere, and nobody else can take it. It still signs them in.",
      fields: [field("Username", html`<input name="username" required minlength="3" maxlength="30" autocapitalize="none" value=${username} />`), reason()],
    }),
    !admin && order(muted ? "Unmute everywhere" : "Mute everywhere", "ModerateChat", {
      about: "A muted player and their bots can play, but can't write in any chat, and their lines are hidden.",
      fields: reason(),
      request: { order: muted ? "unmute" : "mute", everywhere: true },
    }),
    username && order("Reset the password", "ResetPassword", {
      about: "They are signed out everywhere. You get a link, with which they set a new password.",
      said: ({ url }) => linkToShare("Link to set a password", url),
    }),
    (username || admin) && order(admin ? "End the admin role" : "Make an admin", "SetAdmin", {
      about: "An admin can do all of this, and direct any event.",
      request: { admin: !admin },
    }),
    order(banned ? "Lift the ban" : "Ban", "BanPlayer", { about: banned ? LIFTING_A_BAN : A_BAN, fields: reason(), request: { lift: banned }, danger: !banned }),
    !bot && ["Merge into another record", () => askToMerge(dialog, { player_id, name }, (into) => go(`/players/${into.player_id}`))],
    order("Delete", "DeletePlayer", { about: "This erases their name, bots and chat, and resigns their matches. It can't be undone.", danger: true }),
  ]);
}
