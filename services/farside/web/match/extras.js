// The parts of a match's page that a first move doesn't need: the chat, About, and the result with its rematch.

import { badge } from "../board/seats.js";
import { playerLink } from "../players/links.js";
import { Chat } from "../shell/chat.js";
import { hasExpert } from "../shell/games.js";
import { embedButton, linkToCopy } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { casterNotice, terms } from "./about.js";
import { scoreTable, verdict } from "./outcome.js";
import { Rematch } from "./rematch.js";

/** On a phone, the summary lies below the scores. */
function toSummary({ target }) {
  const summary = target.closest(".result").querySelector(".analysis-summary");
  summary?.focus({ preventScroll: true });
  summary?.scrollIntoView();
}

/** Its functions take the match as it is by then. */
export function extrasOf(opened, game, { event, receipt, hinted, draw, signal }) {
  const [address, seated] = [`/matches/${opened.match_id}`, opened.seat !== null];
  const chat = new Chat({ match_id: opened.match_id }, draw, signal);
  const rematch = new Rematch(opened, game, draw);

  let [summary, wanted] = [null, hasExpert(game)];
  // Whoever went to the summary before it was ready is kept there as it grows.
  const drawSummary = () => {
    draw();
    document.querySelector(".analysis-summary:focus")?.scrollIntoView();
  };
  function luckAndChoice() {
    if (game.real_time)
      return html`<p class="muted small" .style=${"order: 2"}>A real-time game has no analysis of luck and choice.</p>`;
    const add = ({ Summary }) => {
      summary = new Summary(opened, drawSummary, signal);
      draw();
    };
    // The result stands without it.
    if (wanted) import("../analysis/summary.js").then((code) => signal.aborted || add(code), console.warn);
    wanted = false;
    return summary?.markup;
  }

  const mayRematch = (outcome) => !outcome.outcomes.some((word) => word === "banned" || word === "deleted");

  // News that comes after the result goes under its buttons, so that none moves from under a finger.
  const result = (match, outcome) => html`<section class="result card stack">
    <h2>${verdict(match, outcome, match.seat)}</h2>
    ${scoreTable(match, outcome, match.seat)}
    <div class="row">
      ${match.event_id ? html`<a class="button primary" href="/events/${match.event_id}">Back to the event</a>` : seated && mayRematch(outcome) ? rematch.button : nothing}
      ${hasExpert(game) ? html`<button @click=${toSummary}>Was it luck?</button>` : nothing}
      ${match.closed ? nothing : html`<a class="button" href="${address}/replay">Replay, with every secret</a>`}
    </div>
    ${mayRematch(outcome) ? rematch.notice : nothing} ${event?.arena(true)} ${event?.call} ${receipt?.panel?.markup} ${luckAndChoice()}
  </section>`;

  const about = (match) => html`<div class="prose stack">
    ${terms(match, game)}
    ${seated && !hinted && hasExpert(game) ? html`<p class="muted small">This match has no hints. They are given only where every rival is a bot, outside events and rated play.</p>` : nothing}
    <p class="row">${match.players.map((player, seat) => html`<span class="who">${badge(seat)}${playerLink(player)}</span>`)}</p>
    <p class="muted small">To report, mute or block a player, open their profile, or press ⋯ beside a line of theirs in the chat.</p>
    ${
      match.private || match.closed
        ? nothing
        : html`<div class="field">Link for spectators ${linkToCopy("Link for spectators", address)}</div>
          <a href="${address}/plain" target="_blank">Plain view, for a projector or a stream</a>${embedButton(address)}`
    }
    <p class="muted small">The deal's fingerprint, which the replay checks: <code>${match.seed_hash}</code></p>
    <p class="muted small">The whole set-up's fingerprint: <code>${match.setup_hash}</code></p>
  </div>`;

  return { chat, rematch, result, about, casterNotice };
}
