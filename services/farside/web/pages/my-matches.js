// The reader's matches: those that wait for players, those in play, and those that are over.

import { MatchList } from "../match/list.js";
import { ticketLinks } from "../setup/queue.js";
import { call, poll } from "../shell/api.js";
import { games } from "../shell/games.js";
import { me } from "../shell/me.js";
import { html } from "../vendor/lit-html.js";

const REFRESH_MS = 4_000;

export default async function ({ signal, show, title }) {
  const hosted = await games();
  const running = new MatchList({ mine: true }, draw, signal, 100);
  const finished = new MatchList({ mine: true, status: "finished" }, draw, signal);
  let tickets = [];

  function draw() {
    running.matches.sort((a, b) => b.your_move - a.your_move);
    title(running.matches[0]?.your_move ? "● Your move · My matches" : "My matches");
    show(html`<div class="stack">
      <h1>My matches</h1>
      ${ticketLinks(tickets, hosted)}
      <h2>In play</h2>
      ${running.markup(hosted, html`You have no match going. <a href="/">Start one</a>.`)}
      <h2>Finished</h2>
      ${finished.markup(hosted, "Your finished matches will be here, to replay.")}
    </div>`);
  }

  async function refresh() {
    [{ mine: tickets }] = await Promise.all([call("ListQueues", {}, { signal }), running.refresh(), finished.refresh()]);
    draw();
  }

  await (me() ? poll(refresh, REFRESH_MS, signal) : draw());
}
