// A match, for a player or a spectator.

import { reportLooking } from "../app/looking.js";
import { badge, sentence } from "../board/seats.js";
import { casterNotice, terms } from "../match/about.js";
import { awayNotice, clockNotice, clockRule, tickClocks } from "../match/clock.js";
import { follow } from "../match/follow.js";
import { rememberSeedHash } from "../match/memory.js";
import { hasStarted, isCaster, openMatch } from "../match/open.js";
import { followRulings, scoreTable, verdict } from "../match/outcome.js";
import { followRatings } from "../match/ratings.js";
import { ReadyPrompt } from "../match/ready.js";
import { Receipt } from "../match/receipt.js";
import { Rematch } from "../match/rematch.js";
import { isHostedBot, playerLink } from "../players/links.js";
import { isSlow, span } from "../setup/clocks.js";
import { call, connection, poll } from "../shell/api.js";
import { Chat } from "../shell/chat.js";
import { onRename } from "../shell/names.js";
import { go } from "../shell/router.js";
import { Action, embedButton, linkToCopy } from "../shell/widgets.js";
import { Alerts } from "../table/alerts.js";
import { Missed } from "../table/missed.js";
import { Pace } from "../table/pace.js";
import { Table, takeScreen } from "../table/table.js";
import { noteKnown } from "../tutorial/offer.js";
import { html, nothing } from "../vendor/lit-html.js";

const STATUS_POLL_MS = 10_000;

const hasHints = ({ rated, event_id, players, seat, sides }, game) =>
  game.bots.includes("expert") &&
  !rated &&
  !event_id &&
  players.every((player, each) => isHostedBot(player) || (sides[each] ?? each) === (sides[seat] ?? seat));

export default async function ({ params, signal, show, title, fail, imported }) {
  const match_id = params.id;
  const address = `/matches/${match_id}`;
  let { match, game, board } = await openMatch(match_id, { signal });
  const refresh = async () => (match = await call("GetMatch", { match_id }, { signal }));

  if (!hasStarted(match)) {
    const { untilStarted } = await imported(import("../match/waiting-room.js"));
    match = await untilStarted(match, game, { signal, show, title });
  }
  if (isCaster(match) && match.status !== "finished") return go(`${address}/cast`, { replace: true });
  rememberSeedHash(match);

  const seated = match.seat !== null;
  const { EventNews } = match.event_id && seated ? await imported(import("../event/news.js")) : {};
  const waitsForOthers = seated && !game.real_time && isSlow(match.clock) && match.players.filter(({ bot }) => !bot).length > 1;
  const { PushSwitch } = waitsForOthers ? await imported(import("../app/switch.js")) : {};
  if (seated) noteKnown(game);
  if (seated && match.status !== "finished") reportLooking(match_id, signal);
  const receipt = seated ? new Receipt(match, signal) : null;
  const play = (move, move_number) => receipt.send("Play", { match_id, move_number, move });
  const whyNot = async (move) => (await call("WhyNot", { match_id, move }, { signal })).reason;
  const hint = async () => {
    const found = await call("GetHint", { match_id }, { signal });
    return { ...found, label: sentence(match, found.label) };
  };
  const table = new Table(game, board, seated ? { play, whyNot, hint: hasHints(match, game) && hint } : {});
  const missed = new Missed(match_id, (...shown) => table.show(match, ...shown), draw, signal);
  const alerts = new Alerts(draw, signal);
  let [frame, resigning] = [null, false];
  const chat = new Chat({ match_id }, draw, signal);
  const ready = new ReadyPrompt(() => ({ match, frame }), draw, signal);
  const pushes = PushSwitch && new PushSwitch(draw, signal);
  const rematch = new Rematch(match, game, draw);
  const event = EventNews ? new EventNews(match, draw, signal) : null;
  const resign = new Action(() => receipt.send("Resign", { match_id }).then(() => table.closeDrawer()), draw);

  const mayRematch = () => !frame.result.outcomes.some((word) => word === "banned" || word === "deleted");

  // News that comes after the result goes under its buttons, so that none moves from under a finger.
  const result = () => html`<section class="result card stack">
    <h2>${verdict(match, frame.result, match.seat)}</h2>
    ${scoreTable(match, frame.result, match.seat)}
    <div class="row">
      ${match.event_id ? html`<a class="button primary" href="/events/${match.event_id}">Back to the event</a>` : seated && mayRematch() ? rematch.button : nothing}
      ${match.closed ? nothing : html`<a class="button" href="${address}/replay">Replay, with every secret</a>`}
    </div>
    ${mayRematch() ? rematch.notice : nothing} ${event?.arena(true)} ${event?.call} ${receipt?.panel?.markup}
  </section>`;

  function resignation() {
    if (!seated || frame.result || frame.resigned.includes(match.seat)) return nothing;
    const ask = (asking) => () => draw((resigning = asking));
    if (!resigning) return html`<button class="danger" @click=${ask(true)}>Resign</button>`;
    return html`<p>If you resign, you rank below everyone who stays.${match.rated ? " This match is rated, so that counts toward your rating." : ""}</p>
      <div class="row">
        <button class="danger" @click=${resign.run}>Yes, resign</button><button @click=${ask(false)}>Play on</button>
      </div>
      ${resign.refusal}`;
  }

  const about = () => html`<div class="prose stack">
    ${terms(match, game)}
    <p class="row">${match.players.map((player, seat) => html`<span class="who">${badge(seat)}${playerLink(player)}</span>`)}</p>
    <p class="muted small">To report, mute or block a player, open their profile, or press ⋯ beside a line of theirs in the chat.</p>
    ${match.private || match.closed
      ? nothing
      : html`<div class="field">Link for spectators ${linkToCopy("Link for spectators", address)}</div>
          <a href="${address}/plain" target="_blank">Plain view, for a projector or a stream</a>${embedButton(address)}`}
    <p class="muted small">The deal's fingerprint, which the replay checks: <code>${match.seed_hash}</code></p>
    <p class="muted small">The whole set-up's fingerprint: <code>${match.setup_hash}</code></p>
  </div>`;

  const notices = () => [
    match.status === "held" ? html`<p class="refusal">This match is on hold, and no clock is running. ${match.held_reason}</p>` : nothing,
    clockNotice(frame),
    ready.refusal,
    event?.call,
    event?.timeCap,
    event?.arena(false),
    casterNotice(match),
    waitsForOthers ? pushes.offer("Hear when it is your move?", { oneLine: true }) : nothing,
  ];

  function draw() {
    if (!frame) return;
    title((rematch.offered ? "● Rematch? · " : alerts.mark) + game.title);
    const stepping = missed.prompt;
    table.dress({
      match,
      tag: [
        match.event_id ? html`<a href="/events/${match.event_id}">${event?.where ?? "The event"}</a>` : nothing,
        seated || frame.result ? nothing : html`<span>Watching ${match.delay_s ? `${span(match.delay_s)} behind` : "live"}</span>`,
      ],
      notices: [frame.result ? nothing : notices(), missed.refusal],
      result: frame.result && !stepping ? result() : null,
      prompt: stepping ?? ready.prompt,
      missed: missed.offer,
      rule: frame.move_number ? null : clockRule(match, frame),
      away: awayNotice(frame),
      menu: resignation(),
      panels: [
        { name: "Chat", count: chat.unread, body: () => chat.panel() },
        { name: "About", body: about },
      ],
    });
  }

  onRename(() => refresh().then(draw, fail), signal);
  connection.addEventListener("change", draw, { signal });
  tickClocks(() => frame, draw, signal);
  followRatings(match, () => frame?.result, draw, { signal }).catch(fail);
  // Frames don't say that a match is held, or that a player has a new name.
  const checkStatus = async () => {
    if (frame) draw(await refresh());
    return Boolean(frame?.result);
  };
  poll(checkStatus, STATUS_POLL_MS, signal).catch(fail);
  const take = (news, log) => {
    if (!frame) {
      takeScreen(signal);
      document.documentElement.dataset.layout = "match";
      show(table.element);
      table.element.focus();
    }
    frame = news;
    missed.take(frame, log);
    alerts.take(table.withTurn(frame));
  };
  const takeAll = (frames) =>
    table.together(() => {
      for (const each of frames) take(...each);
      draw();
    });
  const pace = new Pace(table.element, takeAll, signal);
  // What changes the seat's own part never waits for a rest, since its clock may be running.
  const isUrgent = (news) =>
    !frame || game.real_time || news.move_number !== frame.move_number || !news.offers.length !== !frame.offers.length;
  await follow(match_id, (news, log) => pace.add([news, [...log]], isUrgent(news)), { signal, says_ready: true, receipt });
  pace.flush();
  receipt?.check(draw);
  // The end opens the spectators' channel, which a stream that is already open learns only slowly.
  chat.listen();
  await followRulings(match, (...ruled) => draw(([frame.result, match] = ruled)), { signal });
  if (seated && !match.event_id) await rematch.listen(signal);
}
