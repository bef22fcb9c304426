// A match that waits for its players, and what became of it if it never started.

import { PushSwitch } from "../app/switch.js";
import { sideTag, who } from "../board/seats.js";
import { call, poll } from "../shell/api.js";
import { isMe, me } from "../shell/me.js";
import { linkToShare } from "../shell/qr.js";
import { go } from "../shell/router.js";
import { Action, counted, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { casterNotice, terms } from "./about.js";
import { hasStarted, asPlanned, namesOf } from "./open.js";
import { askForRematch, cancelledWords, kindOf } from "./rematch.js";

const WAITING_POLL_MS = 700;

const isOpen = (player) => player?.player_id === "open";
/** Those for whom a seat is kept, and who have yet to take it. */
const awaited = (match) => match.invited.filter((player, seat) => isOpen(match.players[seat]) && !isOpen(player));

const isAsked = (match) => match.status === "waiting" && awaited(match).some(isMe);

export function whoIsSeated(match) {
  const planned = asPlanned(match);
  const row = (player, seat) => html`<li class=${isOpen(player) ? "vacant" : ""}>
    ${who(planned, seat)}${isMe(planned.players[seat]) ? html`<span class="tag">you</span>` : nothing} ${sideTag(match, seat)}
    ${isOpen(player) && !isOpen(planned.players[seat]) ? html`<small>hasn't answered</small>` : nothing}
  </li>`;
  return html`<ul class="seats">${match.players.map(row)}</ul>`;
}

function listing({ clock, maker_id }) {
  const maker = maker_id === me()?.player_id ? "you have" : "its maker has";
  return `It is in the lobby${clock?.days_per_move ? "" : ` while ${maker} this site open`}. Every page tells you when it is full.`;
}

/** `controls` are the reader's buttons. */
export function waitingRoom(match, game, controls = nothing) {
  const heading = html`<h1>${game.title}${kindOf(match) === "invitation" ? "" : `: ${kindOf(match)}`}</h1>`;
  if (match.status === "cancelled") {
    return html`<section class="narrow card stack">
      ${heading}<p class="notice" role="status"><bdi>${cancelledWords(match)}</bdi></p>${controls}
    </section>`;
  }
  const named = awaited(match);
  const whom = named.length ? namesOf(named) : counted(match.players.filter(isOpen).length, "more player");
  return html`<section class="narrow card stack">
    ${heading}
    <p role="status"><span class="pulse"></span>Waiting for <bdi>${whom}</bdi>. The match starts when ${match.challenge ? (isAsked(match) ? "you accept" : html`<bdi>${whom}</bdi> accepts`) : "the table is full"}.</p>
    ${match.open_table && match.seat !== null ? html`<p class="notice">${listing(match)} <a href="/games/${game.id}?way=bots">Play a bot while you wait</a></p>` : nothing}
    ${match.invitation && !match.rematch_of && !match.challenge && match.seat !== null
      ? html`<div class="field">
          Send this link to your friends, or let them scan it ${linkToShare("Invitation link", `/join/${match.invitation}`)}
          <small>Anyone who has it can take a seat.</small>
        </div>`
      : nothing}
    ${whoIsSeated(match)} ${casterNotice(match)} ${terms(match, game)}
    <p class="muted small">${match.open_table ? "The table closes" : `The ${kindOf(match)} ends`} on ${when(match.lapses_ms)} if the match hasn't started. Until then, its players find it in My matches.</p>
    ${controls}
  </section>`;
}

function wayOut(match) {
  if (match.seat === null && !isAsked(match)) return "";
  if ([me()?.player_id, ""].includes(match.maker_id)) return match.open_table ? "Close the table" : `Withdraw the ${kindOf(match)}`;
  return match.invited.some(isMe) ? "Decline" : match.sides.length ? "Change sides, or leave" : "Give up my seat";
}

/** Shows the waiting room, and gives the match once it has started. If it is cancelled, this never settles. */
export async function untilStarted(offered, game, { signal, show, title }) {
  let match = offered;
  const { match_id, rematch_of } = match;
  const sit = async () => (match = await call("JoinMatch", { invitation: match.invitation }));
  const accept = new Action(() => (rematch_of ? askForRematch(rematch_of, game, match_id) : sit()), draw);
  const again = new Action(() => askForRematch(rematch_of, game), draw);
  const leave = new Action(async () => {
    const { sides, invitation } = match;
    const left = await call("CancelMatch", { match_id });
    if (left.status === "waiting") go(sides.length ? `/join/${invitation}` : left.open_table ? "/" : "/matches", { replace: true });
    else match = left;
  }, draw);

  const pushes = new PushSwitch(draw, signal);

  const afterwards = () =>
    rematch_of && match.invited.some(isMe)
      ? html`${match.cancellation.cause === "player_gone" ? nothing : html`<button @click=${again.run}>Offer a rematch again</button>`}
          <a class="button" href="/matches/${rematch_of}">Back to the result</a>`
      : match.challenge || match.open_table
        ? html`<a class="button" href="/">Back to the lobby</a>`
        : html`<a class="button" href="/games/${game.id}?way=friends">Make a new invitation</a>`;
  const meanwhile = () => html`
    ${isAsked(match) ? html`<button class="primary" @click=${accept.run}>Accept the ${kindOf(match)}</button>` : nothing}
    ${match.open_table && match.seat === null ? html`<a class="button primary" href="/join/${match.invitation}">Take a seat</a>` : nothing}
    ${wayOut(match) ? html`<button ?disabled=${leave.busy} @click=${leave.run}>${wayOut(match)}</button>` : nothing}`;

  function draw() {
    if (hasStarted(match)) return;
    const cancelled = match.status === "cancelled";
    title(`${cancelled ? "Cancelled" : "Waiting for players"} · ${game.title}`);
    const controls = html`<div class="row">${cancelled ? afterwards() : meanwhile()}</div>
      ${cancelled ? again.refusal : [accept.refusal, leave.refusal, match.seat === null ? nothing : pushes.offer("Hear when the table is ready?")]}`;
    show(waitingRoom(match, game, controls));
  }

  const look = async () => {
    if (match.status !== "cancelled") match = await call("GetMatch", { match_id }, { signal });
    draw();
    return hasStarted(match);
  };
  if (!hasStarted(match)) await poll(look, WAITING_POLL_MS, signal);
  return match;
}
