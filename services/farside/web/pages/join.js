// An invitation. It takes a click, so that a link's preview in a chat app takes no seat.

import { casterNotice, terms } from "../match/about.js";
import { whoIsSeated } from "../match/waiting-room.js";
import { call, Refusal } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, valuesOf } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

/** Null for a private match, which shows itself only to those who have joined. */
async function invitedTo(match_id, signal) {
  try {
    return await call("GetMatch", { match_id }, { signal });
  } catch (error) {
    if (error.code === "forbidden") return null;
    throw error.code === "not_found" ? new Refusal(error.code, "There is no such invitation. It may have lapsed.") : error;
  }
}

export default async function ({ params: { invitation }, signal, show, title }) {
  const match_id = invitation.split(".")[0];
  const address = `/matches/${match_id}`;
  const match = await invitedTo(match_id, signal);
  if (match && match.seat !== null) return go(address, { replace: true });
  const game = match && (await gameCalled(match.game));

  const join = new Action(async (event) => {
    await signedIn(valuesOf(event).name);
    await call("JoinMatch", { invitation });
    go(address, { replace: true });
  }, draw);

  function draw() {
    const full = match && match.status !== "waiting";
    show(html`<form class="narrow card stack" @submit=${join.run}>
      <h1>You are invited to ${game ? `play ${game.title}` : "a private match"}</h1>
      ${match && [html`<p class="muted">${game.summary}</p>`, whoIsSeated(match), casterNotice(match), terms(match, game)]}
      ${full
        ? html`<p class="notice">This table is already full.</p><a class="button" href=${address}>Watch the match</a>`
        : html`${nameField()} ${join.refusal} <button class="primary" ?disabled=${join.busy}>Take a seat</button>`}
    </form>`);
  }

  title("Invitation");
  draw();
}
