// A game's guided first match. It is one recorded file, so it needs no account and the server keeps nothing.

import { loadBoard } from "../board/load.js";
import { sentence } from "../board/seats.js";
import { scoreTable } from "../match/outcome.js";
import { bestBot, botPace } from "../setup/ways.js";
import { call, poll, Refusal, requestId } from "../shell/api.js";
import { fileOf, gameCalled } from "../shell/games.js";
import { signedIn } from "../shell/me.js";
import { go, reopen, setQuery } from "../shell/router.js";
import { Action, addStyles } from "../shell/widgets.js";
import { iconButton } from "../table/icons.js";
import { pointer } from "../table/pointer.js";
import { Table, takeScreen } from "../table/table.js";
import { Lesson } from "../tutorial/lesson.js";
import { noteKnown } from "../tutorial/offer.js";
import { html, nothing } from "../vendor/lit-html.js";

const DEV_POLL_MS = 500;

async function fetchFile(game, name, signal) {
  const answer = await fetch(fileOf(game, name), { signal }).catch(() => null);
  if (!answer?.ok) throw new Refusal("unavailable", "The guided match couldn't be fetched. Reload to try again.");
  return answer;
}

/** For `farside dev`: opens the page anew, at the same step, whenever the game's files change. */
function reopenOnSave(game, signal) {
  const look = async () => {
    if ((await gameCalled(game.id, { fresh: true }).catch(() => game)).board_digest !== game.board_digest) reopen();
  };
  return poll(look, DEV_POLL_MS, signal);
}

export default async function ({ params, query, signal, show, title, fail }) {
  const game = await gameCalled(params.id, { fresh: true });
  title(`Learn ${game.title}`);
  if (query.has("dev")) reopenOnSave(game, signal).catch(fail);
  if (fileOf(game, "tutorial-fault.txt")) {
    const fault = await (await fetchFile(game, "tutorial-fault.txt", signal)).text();
    return show(html`<p class="refusal" role="alert">The guided match of ${game.title} can't be played. ${fault}</p>`);
  }
  if (!fileOf(game, "tutorial.json")) throw new Refusal("not_found", `${game.title} has no guided match.`);
  const styles = addStyles(new URL("../styles/coach.css", import.meta.url).pathname);
  const [recording, board] = await Promise.all([
    fetchFile(game, "tutorial.json", signal).then((answer) => answer.json()),
    loadBoard(game),
    styles,
  ]);
  if (signal.aborted) return;

  const { names, options, rules_version } = recording;
  const match = { players: names.map((name) => ({ name, bot: false })), options, rules_version };
  const invitation = query.get("invitation");
  const back = invitation ? `/join/${encodeURIComponent(invitation)}` : `/games/${game.id}`;
  const lesson = new Lesson(recording, draw, signal);
  const withNames = (words) => words && sentence(match, words);
  const table = new Table(game, board, {
    play: () => lesson.playOn(),
    whyNot: async (move) => withNames(lesson.whyNot(move)),
    veto: (move) => withNames(lesson.veto(move)),
  });
  let [shown, focusedAt] = [null, null];

  const start = new Action(async () => {
    const bot = game.levels.find(({ title }) => title === "Easy")?.bot ?? bestBot(game);
    const players = names.map(() => `bot:${bot}`).with(0, (await signedIn()).player_id);
    const request = { game: game.id, players, bot_pace_ms: botPace(game), request_id: requestId() };
    go(`/matches/${(await call("CreateMatch", request)).match_id}`);
  }, draw);

  const afresh = (act) => () => {
    table.dropDraft();
    act();
  };
  const stepBack = afresh(() => lesson.go(lesson.watching ? lesson.at : lesson.at - 1));
  const skip = afresh(() => (lesson.watching ? lesson.go(lesson.at + 1) : lesson.playOn()));

  const ending = () => html`<section class="result card stack">
    <h2>You are ready to play</h2>
    ${lesson.frame.result ? scoreTable(match, lesson.frame.result) : html`<p class="muted">In any match, touch a piece to learn what it does. The rules are behind the book.</p>`}
    <div class="row">
      ${invitation ? html`<a class="button primary" href=${back}>Back to your invitation</a>` : nothing}
      <button class=${invitation ? "" : "primary"} data-autofocus ?disabled=${start.busy} @click=${start.run}>${["Play alone", "Play a bot"][names.length - 1] ?? "Play bots"}</button>
      ${invitation ? nothing : html`<a class="button" href=${back}>More ways to play</a>`}
    </div>
    ${start.refusal}
  </section>`;

  function prompt() {
    if (!lesson.step) {
      return html`<div class="table-asked"><b>That was the guided match.</b></div>
        <button @click=${afresh(() => lesson.go(0))}>Start again</button>`;
    }
    if (lesson.watching) return html`<div class="table-asked">Watch what happens.</div>`;
    if (lesson.move) return null;
    return html`<div class="table-asked">Step ${lesson.at + 1} of ${lesson.length}</div><a class="button" href=${back}>Leave</a>
      <button class="primary coach-next" data-autofocus @click=${afresh(() => lesson.playOn())}>Next</button>`;
  }

  function draw() {
    if (signal.aborted) return;
    const { at, step, frame, move, watching } = lesson;
    setQuery({ step: at ? at + 1 : "", invitation, dev: query.get("dev") });
    if (!step) noteKnown(game);
    if (frame !== shown) table.show(match, frame, lesson.log);
    shown = frame;
    table.element.dataset.step = watching ? "" : at + 1;
    table.dress({
      tools: [
        iconButton("previous", "Previous step", stepBack, { disabled: !at && !watching }),
        iconButton("skip", "Skip this step", skip, { disabled: !step }),
      ],
      coach:
        step &&
        html`<p>${sentence(match, step.say)}</p><i class="progress" .style=${`--done: ${(100 * (at + 1)) / lesson.length}%`}></i>`,
      point: pointer(step && !watching ? [...step.point, ...(move ? [move] : [])] : [], step?.taps),
      prompt: prompt(),
      // The board would ask for any move that the rules allow, and the coach takes only one.
      asked: "Choose what glows.",
      result: step ? null : ending(),
      menu: html`<a class="button" href=${back}>Leave the guided match</a>`,
    });
    // The moves are recorded with their words, so what is typed could only be thrown away.
    for (const box of table.element.querySelectorAll("[data-typing]")) {
      Object.assign(box, { disabled: true, placeholder: "Type here in a real match" });
    }
    // Next takes the keyboard once, unless the learner is using the heading's buttons or a drawer.
    const next = table.element.querySelector(".coach-next");
    if (next && at !== focusedAt && !document.activeElement.closest(".table-head, .table-drawer")) next.focus();
    focusedAt = next ? at : null;
  }

  takeScreen(signal);
  show(table.element);
  table.element.focus();
  lesson.go((Number.parseInt(query.get("step"), 10) || 1) - 1);
}
