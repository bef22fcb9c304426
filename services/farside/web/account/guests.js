// Guests that this browser has been. A guest has no password, so their token is kept for the way back.

import { call } from "../shell/api.js";
import { adopt, me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { keep, kept } from "../shell/storage.js";
import { Action } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const KEPT_MAX = 10;

const others = ({ player_id }) => (kept("guests") ?? []).filter((each) => each.player_id !== player_id);

/** A banned player's calls are refused, and there is nothing of theirs to keep. */
export const amGuest = async () =>
  Boolean(me()) &&
  call("GetAccount").then(
    ({ profile }) => !profile.username && !profile.bot,
    () => false,
  );

/** Signs in with the token, and keeps the guest that it replaces. */
export async function switchTo(token) {
  const guest = (await amGuest()) && me();
  await adopt(token);
  if (guest) keep("guests", [guest, ...others(guest)].slice(0, KEPT_MAX));
  keep("guests", others(me()));
}

/** Gives the function that draws them, each with a way back, and for an account a way to claim them. */
export function formerGuests(redraw, dialog) {
  const forget = (guest) => keep("guests", others(guest));
  const resume = new Action(async (guest) => {
    try {
      await switchTo(guest.token);
    } catch (refusal) {
      if (refusal.code !== "unauthenticated") throw refusal;
      forget(guest);
      refusal.message = "That guest has been deleted or signed out, and this browser can't go back to them.";
      throw refusal;
    }
    go("/matches");
  }, redraw);
  const claim = new Action(async (guest) => {
    const { askToClaim } = await import("../players/merge.js");
    await askToClaim(dialog, { token: guest.token }, () => go(`/players/${me().player_id}`, forget(guest)));
  }, redraw);
  const row = (mayClaim) => (guest) =>
    html`<div class="row">
    <bdi class="grow">${guest.name}</bdi>
    <button type="button" @click=${() => resume.run(guest)}>Switch back</button>
    ${mayClaim ? html`<button type="button" @click=${() => claim.run(guest)}>Add to my account</button>` : nothing}
    <button type="button" class="quiet" @click=${() => redraw(forget(guest))}>Forget</button>
  </div>`;
  const card = (mayClaim) => html`<section class="card stack">
    <h2>Guests on this browser</h2>
    <p class="muted">Their matches and ratings stay with them. Switch back to play as one, or to give them an account. ${mayClaim ? "A guest from an event's list can join this account, with their history." : ""}</p>
    ${kept("guests").map(row(mayClaim))}
  </section>`;
  return (mayClaim) => [kept("guests")?.length ? card(mayClaim) : nothing, resume.refusal, claim.refusal];
}
