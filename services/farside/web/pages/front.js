// The front page: the lobby, every game, the reader's own matches, and a few to watch.

import { followLobby } from "../lobby/panel.js";
import { cover, matchLinks, MatchList } from "../match/list.js";
import { call, poll } from "../shell/api.js";
import { games, playerRange } from "../shell/games.js";
import { me } from "../shell/me.js";
import { firstTutorialOffer } from "../tutorial/offer.js";
import { html, nothing } from "../vendor/lit-html.js";

const REFRESH_MS = 5_000;
/** More than a demo keeps running, so that a match of people is among them. */
const LIVE_READ = 12;

const gameCard = (game) => html`
  <a class="game card" href="/games/${game.id}">
    ${cover(game)}
    <h2>${game.title}</h2>
    <p class="muted">${game.summary}</p>
    <div class="row spread">
      <span class="row"><span class="tag">${playerRange(game)}</span>${game.real_time ? html`<span class="tag">Real time</span>` : nothing}</span>
      <span class="button primary">Play</span>
    </div>
  </a>
`;

export default async function ({ signal, show, title, imported }) {
  const hosted = await games({ fresh: true });
  const mine = new MatchList({ mine: true }, draw, signal);
  const live = new MatchList({}, draw, signal, LIVE_READ);
  let [events, eventLinks] = [[], null];
  const lobby = followLobby(hosted, draw, { signal, imported });

  async function findEvents() {
    const listed = async (request) => (await call("ListEvents", { ...request, limit: 3 }, { signal, repeat: false })).events;
    const found = (await Promise.all(["running", "registration"].map((status) => listed({ mine: true, status })))).flat();
    if (found.length) ({ eventLinks } = await import("../event/list.js"));
    events = found.slice(0, 3);
  }

  function section(heading, matches, address, link) {
    if (!matches.length) return nothing;
    return html`<section class="stack">
      <div class="row spread"><h2>${heading}</h2><a href=${address}>${link}</a></div>
      ${matchLinks(matches.slice(0, 3), hosted)}
    </section>`;
  }

  function draw() {
    title(mine.matches.some((match) => match.your_move) ? "● Your move" : "");
    show(html`<div class="stack roomy">
      <header class="hero">
        <h1>Board games with secrets</h1>
        <p class="muted">Play a bot or your friends, with no sign-up. Then replay the match through anyone's eyes.</p>
      </header>
      ${mine.matches.length ? nothing : firstTutorialOffer(hosted, draw)}
      ${events.length ? html`<section class="stack"><div class="row spread"><h2>My events</h2><a href="/events">All events</a></div>${eventLinks(events, hosted)}</section>` : nothing}
      ${section("Carry on", mine.matches.toSorted((a, b) => b.your_move - a.your_move), "/matches", "All my matches")}
      ${lobby()}
      <section class="grid games" aria-label="Games">${hosted.map(gameCard)}</section>
      ${section("Being played now", live.matches.filter((match) => match.seat === null), "/watch", "All live matches")}
    </div>`);
  }

  // A newcomer is spared the lists, which on a busy server weigh more than the lobby.
  // The games can be played while the league service is away.
  const refresh = () => me() && Promise.all([mine.refresh(), live.refresh(), findEvents().catch(() => {})]);
  await poll(async () => draw(await refresh()), REFRESH_MS, signal);
}
