// What an admin may do to a player.

import { call } from "../shell/api.js";
import { linkToShare } from "../shell/qr.js";
import { field, tag } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

export const marksOf = (profile) => [tag(profile.admin && "admin", "strong"), " ", tag(profile.bot && "bot"), " ", tag(profile.banned && "banned", "relegated")];

const reason = () => field("Reason", html`<input name="reason" maxlength="500" autocomplete="off" />`, "Kept in the player's record.");

/** `changed(deleted)` is awaited after each order. */
export function managePlayer(dialog, { player_id, name, username, admin, banned }, changed) {
  const order = (button, method, { request, said, ...question }) => {
    const send = async (values) => {
      const answer = await call(method, { player_id, ...request, ...values });
      await changed(method === "DeletePlayer");
      return said?.(answer);
    };
    return [button, () => dialog.ask({ heading: `${button}: ${name}`, button, send, ...question })];
  };
  dialog.menu(name, [
    order("Rename", "RenamePlayer", { fields: [field("Name", html`<input name="name" required maxlength="40" value=${name} />`), reason()] }),
    username && order("Reset the password", "ResetPassword", {
      about: "They are signed out everywhere. You get a link, with which they set a new password.",
      said: ({ url }) => linkToShare("Link to set a password", url),
    }),
    (username || admin) && order(admin ? "End the admin role" : "Make an admin", "SetAdmin", {
      about: "An admin can do all of this, and direct any event.",
      request: { admin: !admin },
    }),
    order(banned ? "Lift the ban" : "Ban", "BanPlayer", { about: "A ban shuts a player and their bots out.", fields: reason(), request: { lift: banned }, danger: !banned }),
    order("Delete", "DeletePlayer", { about: "This erases their name, bots and chat, and resigns their matches. It can't be undone.", danger: true }),
  ]);
}
