// Waiting in the matchmaking queue.

import { timeoutRule } from "../setup/clocks.js";
import { answerPartner, ticketToShow } from "../setup/partner.js";
import { BOTS_ALONE, joinQueue, ticketTerms } from "../setup/queue.js";
import { ratedOptions } from "../setup/rated.js";
import { queueButtons, stylesLoaded } from "../setup/suggested.js";
import { call, stream } from "../shell/api.js";
import { gameCalled, games } from "../shell/games.js";
import { isMe } from "../shell/me.js";
import { linkToShare } from "../shell/qr.js";
import { tellLeftQueue } from "../shell/reminders.js";
import { go } from "../shell/router.js";
import { Action, clockTime, counted, everySecond, refusal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const ENDINGS = { cancelled: "You have left the queue.", lapsed: "You were away for too long, and lost your place." };

export default async function ({ params, signal, show, title }) {
  const request = { ticket_id: params.id };
  let ticket = await ticketToShow(params.id, { signal, show, title });
  if (ticket.player && !isMe(ticket.player)) return answerPartner(ticket, { show, title });
  const [game, hosted] = await Promise.all([gameCalled(ticket.game), games(), stylesLoaded]);
  let nearby = null;
  const back = `/games/${game.id}?way=queue`;
  const since = performance.now();
  const leave = new Action(async () => take(await call("CancelTicket", request, { signal })), draw);
  const again = new Action(async () => go(await joinQueue(ticket), { replace: true }), draw);
  const move = new Action(async (_, queue) => {
    const address = await joinQueue({ ...queue, replaces: ticket.ticket_id });
    ticket.status = "cancelled";
    go(address, { replace: true });
  }, draw);

  function take(news) {
    ticket = news;
    if (ticket.status === "matched") go(`/matches/${ticket.match_id}`, { replace: true });
    else if (ticket.status === "cancelled" && leave.busy) go(back, { replace: true });
    else if (!move.busy) draw();
  }

  function elsewhere() {
    if (!nearby) return nothing;
    const { queues, others_waiting: others } = nearby;
    const company = others ? `${counted(others, "other player")} ${others === 1 ? "is" : "are"} in this queue.` : "Nobody else is in this queue yet.";
    return html`<p role="status">${company} ${queues.length ? "People are waiting in these, and you can switch:" : ""}</p>
      ${queues.length ? queueButtons(queues, move, game, hosted) : nothing}`;
  }

  const botsNow = () => html`<button ?disabled=${move.busy} @click=${(event) => move.run(event, { ...ticket, bots_after_s: 0 })}>
    Play ${ticket.table_size === 2 ? "a bot" : "bots"} now${ticket.rated ? ", unrated" : ""}
  </button>`;

  function draw() {
    const asks = ticket.with_partner && !ticket.partner;
    const waiting = () => html`
      <p role="timer"><span class="pulse"></span>${asks ? "Waiting for your partner" : "Looking for players of about your strength"}: ${clockTime(performance.now() - since)}</p>
      ${asks ? html`<div class="field">Send your partner this link, or let them scan it ${linkToShare("Link for your partner", `/queue/${ticket.ticket_id}`)}</div>` : nothing}
      ${ticket.partner ? html`<p role="status">Your partner is <strong><bdi>${ticket.partner.name}</bdi></strong>. If either of you leaves, you both do.</p>` : nothing}
      ${ticket.with_partner ? nothing : elsewhere()}
      <div class="row">${game.bots.length && !ticket.with_partner ? botsNow() : nothing}<button @click=${leave.run}>Leave the queue</button></div>${leave.refusal}
      ${!ticket.bots_after_s ? nothing : html`<p class="muted">After ${ticket.bots_after_s} seconds, bots take the empty seats. ${ticket.rated ? BOTS_ALONE : ""}</p>`}
      <p class="muted">You meet only players who chose the same options, table size and clock, and ${ticket.rated ? "a rated" : "an unrated"} match.</p>
      <p>Stay on this page: leaving it takes you out of the queue.</p>
    `;
    const ended = () => html`${refusal(ticket.reason || ENDINGS[ticket.status])}
      <div class="row"><button class="primary" @click=${again.run}>Queue again</button><a class="button" href=${back}>Choose another table</a></div>
      ${again.refusal}`;
    show(html`<section class="narrow card stack">
      <h1>${game.title}</h1>
      <p class="muted">${[ticketTerms(ticket, game), ticket.rated && ratedOptions(game)].filter(Boolean).join(" · ")}</p>
      ${ticket.unrated_reason ? html`<p class="notice small">${ticket.unrated_reason}</p>` : nothing}
      <p class="muted small">${timeoutRule(ticket.clock)}</p>
      ${ticket.status === "waiting" || move.busy ? waiting() : ended()}${move.refusal}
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
  // The wait goes on without them.
  stream("WatchQueueSuggestions", request, (news) => draw((nearby = news)), { signal }).catch(() => {});
  await stream("WatchTicket", request, take, { signal });
}
