// The reader's matches: those that wait for players, those in play, and those that are over.

import { matchLinks, MatchList } from "../match/list.js";
import { forgetInvitation, invitations } from "../match/memory.js";
import { call, poll } from "../shell/api.js";
import { games } from "../shell/games.js";
import { me } from "../shell/me.js";
import { html, nothing } from "../vendor/lit-html.js";

const REFRESH_MS = 4_000;

async function stillWaiting(match_id, signal) {
  const match = await call("GetMatch", { match_id }, { signal }).catch(() => null);
  if (match?.status === "waiting" && match.seat !== null) return [match];
  forgetInvitation(match_id);
  return [];
}

export default async function ({ signal, show, title }) {
  const hosted = await games();
  const running = new MatchList({ mine: true }, draw, signal, 100);
  const finished = new MatchList({ mine: true, status: "finished" }, draw, signal);
  let waiting = [];

  function draw() {
    running.matches.sort((a, b) => b.your_move - a.your_move);
    title(running.matches[0]?.your_move ? "● Your move · My matches" : "My matches");
    show(html`<div class="stack">
      <h1>My matches</h1>
      ${waiting.length ? html`<h2>Invitations</h2>${matchLinks(waiting, hosted)}` : nothing}
      <h2>In play</h2>
      ${running.markup(hosted, html`You have no match going. <a href="/">Start one</a>.`)}
      <h2>Finished</h2>
      ${finished.markup(hosted, "Your finished matches will be here, to replay.")}
    </div>`);
  }

  async function refresh() {
    const asked = invitations().map((id) => stillWaiting(id, signal));
    await Promise.all([running.refresh(), finished.refresh()]);
    waiting = (await Promise.all(asked)).flat();
    draw();
  }

  await (me() ? poll(refresh, REFRESH_MS, signal) : draw());
}
