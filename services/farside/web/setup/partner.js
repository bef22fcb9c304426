// The page of someone who is asked to queue as a partner.

import { call, Refusal } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { me, nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, valuesOf } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";
import { ticketTerms } from "./queue.js";

/** A ticket is shown only to a player, so a newcomer gives a name first. */
export async function ticketToShow(ticket_id, { signal, show, title }) {
  if (!me()) {
    await new Promise((resolve) => {
      const draw = () =>
        show(html`<form class="narrow card stack" @submit=${name.run}>
          <h1>Play with a partner</h1>
          ${nameField()} ${name.refusal}<button class="primary">See who is asking</button>
        </form>`);
      const name = new Action(
        (event) => signedIn(valuesOf(event).name).then(resolve),
        () => me() || draw(),
      );
      title("Play with a partner");
      draw();
    });
  }
  return call("GetTicket", { ticket_id }, { signal }).catch((error) => {
    const gone = "Nobody is waiting at this link. They may have left the queue, or found a partner.";
    throw error.code === "not_found" ? new Refusal(error.code, gone) : error;
  });
}

export async function answerPartner(ticket, { show, title }) {
  const game = await gameCalled(ticket.game);
  const answer = new Action(async (accepts) => {
    const { ticket_id } = ticket;
    if (!accepts) return go(`/games/${(await call("CancelTicket", { ticket_id })).game}`, { replace: true });
    const own = await call("CreateTicket", { partner_ticket: ticket_id, resume: true });
    return go(`/queue/${own.ticket_id}`, { replace: true });
  }, draw);

  function draw() {
    show(html`<section class="narrow card stack">
      <h1><bdi>${ticket.player.name}</bdi> asks to be your partner</h1>
      <p class="muted">${game.title} · ${ticketTerms(ticket, game)}</p>
      <p>You queue together, and share the result. If either of you resigns, you both lose.</p>
      ${answer.refusal}
      <div class="row">
        <button class="primary" ?disabled=${answer.busy} @click=${() => answer.run(true)}>Accept</button>
        <button ?disabled=${answer.busy} @click=${() => answer.run(false)}>Decline</button>
      </div>
    </section>`);
  }

  title(`Partners · ${game.title}`);
  draw();
}
