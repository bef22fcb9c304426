// A match, for a player or a spectator.

import { reportLooking } from "../app/looking.js";
import { sentence } from "../board/seats.js";
import { awayNotice, clockNotice, clockRule, tickClocks } from "../match/clock.js";
import { follow } from "../match/follow.js";
import { rememberSeedHash } from "../match/memory.js";
import { hasStarted, isCaster, openMatch } from "../match/open.js";
import { followRulings } from "../match/outcome.js";
import { followRatings } from "../match/ratings.js";
import { Receipt } from "../match/receipt.js";
import { isHostedBot } from "../players/links.js";
import { isSlow, span } from "../setup/clocks.js";
import { call, connection, poll } from "../shell/api.js";
import { hasExpert } from "../shell/games.js";
import { onRename } from "../shell/names.js";
import { go } from "../shell/router.js";
import { Action } from "../shell/widgets.js";
import { Alerts } from "../table/alerts.js";
import { Missed } from "../table/missed.js";
import { Pace } from "../table/pace.js";
import { Table, takeScreen } from "../table/table.js";
import { noteKnown } from "../tutorial/offer.js";
import { html, nothing } from "../vendor/lit-html.js";

const STATUS_POLL_MS = 10_000;
/** On a phone, a hint of more characters than this needs smaller type to fit beside Confirm. */
const LONG_LABEL = 45;

const hasHints = ({ rated, event_id, players, seat, sides, cooperative }, game) =>
  hasExpert(game) &&
  !rated &&
  !event_id &&
  (cooperative || players.every((player, each) => isHostedBot(player) || (sides[each] ?? each) === (sides[seat] ?? seat)));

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
  const { ReadyPrompt } = game.real_time ? await imported(import("../match/ready.js")) : {};
  const isAlone = seated && match.players.filter((each) => !isHostedBot(each)).length === 1 && !match.event_id && !match.casters.length && match.status !== "finished";
  const extrasCode = isAlone ? null : await imported(import("../match/extras.js"));
  const { PushSwitch } = waitsForOthers ? await imported(import("../app/switch.js")) : {};
  if (seated) noteKnown(game);
  if (seated && match.status !== "finished") reportLooking(match_id, signal);
  const receipt = seated ? new Receipt(match, signal) : null;
  const play = (move, move_number) => receipt.send("Play", { match_id, move_number, move });
  const whyNot = async (move) => (await call("WhyNot", { match_id, move }, { signal })).reason;
  const hint = async () => {
    const found = await call("GetHint", { match_id }, { signal });
    return { ...found, label: sentence(match, found.label), long: found.label.length > LONG_LABEL };
  };
  const hinted = hasHints(match, game);
  const table = new Table(game, board, seated ? { play, whyNot, hint: hinted && hint } : {});
  const missed = new Missed(match_id, (...shown) => table.show(match, ...shown), draw, signal);
  const alerts = new Alerts(draw, signal);
  let [frame, resigning] = [null, false];
  let [extras, loading, unfetched] = [null, null, false];
  const ready = ReadyPrompt && new ReadyPrompt(() => ({ match, frame }), draw, signal);
  const pushes = PushSwitch && new PushSwitch(draw, signal);
  const event = EventNews ? new EventNews(match, draw, signal) : null;
  const resign = new Action(() => receipt.send("Resign", { match_id }).then(() => table.closeDrawer()), draw);

  function resignation() {
    if (!seated || frame.result || frame.resigned.includes(match.seat)) return nothing;
    const ask = (asking) => () => draw((resigning = asking));
    if (!resigning) return html`<button class="danger" @click=${ask(true)}>Resign</button>`;
    const hasPartner = match.sides.some((side, seat) => seat !== match.seat && side === match.sides[match.seat]);
    return html`<p>If you resign, ${hasPartner ? "you and your partner are" : "you are"} out for good${match.cooperative ? ", and any teammates play on without you" : ", and behind any rival who stays"}.${match.rated ? " This match is rated, so that counts toward your rating." : ""}</p>
      <div class="row">
        <button class="danger" @click=${resign.run}>Yes, resign</button><button @click=${ask(false)}>Play on</button>
      </div>
      ${resign.refusal}`;
  }

  /** Against bots alone, they are fetched for a panel or the result. */
  function loadExtras() {
    // A browser may never try a failed import again.
    if (connection.away) return;
    loading ??= import("../match/extras.js").then(addExtras, () => draw((unfetched = true)));
  }

  function addExtras({ extrasOf }) {
    if (!signal.aborted) draw((extras = extrasOf(match, game, { event, receipt, hinted, draw, signal })));
  }

  const panel = (body) => () => {
    if (extras) return body();
    loadExtras();
    return html`<p class="muted small">${unfetched ? "This couldn't be fetched. Reload to try again." : "Fetching…"}</p>`;
  };

  const notices = () => [
    match.status === "held" ? html`<p class="refusal">This match is on hold, and no clock is running. ${match.held_reason}</p>` : nothing,
    clockNotice(frame),
    ready?.refusal,
    event?.call,
    event?.timeCap,
    event?.arena(false),
    extras?.casterNotice(match),
    waitsForOthers ? pushes.offer("Hear when it is your move?", { oneLine: true }) : nothing,
  ];

  function draw() {
    if (!frame) return;
    if (!extras && frame.result) loadExtras();
    // An upgraded server no longer has this edition's files.
    if (unfetched && frame.result) location.reload();
    title((extras?.rematch.offered ? "● Rematch? · " : alerts.mark) + game.title);
    const stepping = missed.prompt;
    table.dress({
      match,
      tag: [
        match.event_id ? html`<a href="/events/${match.event_id}">${event?.where ?? "The event"}</a> ` : nothing,
        seated || frame.result ? nothing : html`<span>Watching ${match.delay_s ? `${span(match.delay_s)} behind` : "live"}</span>`,
      ],
      notices: [frame.result ? nothing : notices(), missed.refusal],
      result: frame.result && !stepping ? extras?.result(match, frame.result) : null,
      prompt: stepping ?? ready?.prompt,
      missed: missed.offer,
      rule: frame.move_number ? null : clockRule(match, frame),
      away: awayNotice(frame),
      menu: resignation(),
      panels: [
        { name: "Chat", count: extras?.chat.unread, body: panel(() => extras.chat.panel()) },
        { name: "About", body: panel(() => extras.about(match)) },
      ],
    });
  }

  if (extrasCode) addExtras(extrasCode);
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
  extras?.chat.listen();
  await followRulings(match, (...ruled) => draw(([frame.result, match] = ruled)), { signal });
  if (seated && !match.event_id) await extras?.rematch.listen(signal);
}
