// Waiting in the matchmaking queue.

import { timeoutRule } from "../setup/clocks.js";
import { BOTS_ALONE, joinQueue, ticketTerms } from "../setup/queue.js";
import { ratedOptions } from "../setup/rated.js";
import { call, stream } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { tellLeftQueue } from "../shell/reminders.js";
import { go } from "../shell/router.js";
import { Action, clockTime, everySecond, refusal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const ENDINGS = { cancelled: "You have left the queue.", lapsed: "You were away for too long, and lost your place." };

export default async function ({ params, signal, show, title }) {
  const request = { ticket_id: params.id };
  let ticket = await call("GetTicket", request, { signal });
  const game = await gameCalled(ticket.game);
  const back = `/games/${game.id}?way=queue`;
  const since = performance.now();
  const leave = new Action(async () => take(await call("CancelTicket", request, { signal })), draw);
  const again = new Action(async () => go(await joinQueue(ticket), { replace: true }), draw);

  function take(news) {
    ticket = news;
    if (ticket.status === "matched") go(`/matches/${ticket.match_id}`, { replace: true });
    else if (ticket.status === "cancelled" && leave.busy) go(back, { replace: true });
    else draw();
  }

  function draw() {
    const waiting = () => html`
      <p role="timer"><span class="pulse"></span>Looking for players of about your strength: ${clockTime(performance.now() - since)}</p>
      ${ticket.bots_after_s === null ? nothing : html`<p class="muted">After ${ticket.bots_after_s} seconds, bots take the empty seats. ${ticket.rated ? BOTS_ALONE : ""}</p>`}
      <p class="muted">You meet only players who chose the same table size and clock, and ${ticket.rated ? "a rated" : "an unrated"} match.</p>
      <p>Stay on this page: leaving it takes you out of the queue.</p>
      <button @click=${leave.run}>Leave the queue</button>${leave.refusal}
    `;
    const ended = () => html`${refusal(ENDINGS[ticket.status] ?? ticket.reason)}
      <div class="row"><button class="primary" @click=${again.run}>Queue again</button><a class="button" href=${back}>Choose another table</a></div>
      ${again.refusal}`;
    show(html`<section class="narrow card stack">
      <h1>${game.title}</h1>
      <p class="muted">${[ticketTerms(ticket), ticket.rated && ratedOptions(game)].filter(Boolean).join(" · ")}</p>
      ${ticket.unrated_reason ? html`<p class="notice small">${ticket.unrated_reason}</p>` : nothing}
      <p class="muted small">${timeoutRule(ticket.clock)}</p>
      ${ticket.status === "waiting" ? waiting() : ended()}
    </section>`);
  }

  title(`In the queue · ${game.title}`);
  everySecond(() => true, draw, signal);
  signal.addEventListener("abort", () => {
    // Nobody should be seated opposite a player who has wandered off.
    if (ticket.status !== "waiting") return;
    const tell = ({ status }) => status === "cancelled" && tellLeftQueue(`/queue/${params.id}`);
    call("CancelTicket", request).then(tell, () => {});
  });
  await stream("WatchTicket", request, take, { signal });
}
