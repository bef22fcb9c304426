// A board with nothing to click, for a projector or a stream. It is always the public's view, whoever opens it.

import { BoardHost } from "../board/host.js";
import { sentence } from "../board/seats.js";
import { tickClocks } from "../match/clock.js";
import { follow } from "../match/follow.js";
import { openMatch } from "../match/open.js";
import { followRulings, scoreTable } from "../match/outcome.js";
import { seatList, turnBanner } from "../match/panels.js";
import { waitingRoom } from "../match/waiting-room.js";
import { poll } from "../shell/api.js";
import { html, nothing } from "../vendor/lit-html.js";

export const plain = true;

export default async function ({ params, query, signal, show, title }) {
  const asNobody = { signal, token: null };
  let match, game, board, frame, log;
  const started = async () => {
    ({ match, game, board } = await openMatch(params.id, asNobody));
    if (match.status !== "waiting") return true;
    show(waitingRoom(match, game));
  };
  await poll(started, 2_000, signal);
  const host = new BoardHost(game, board);
  const overlay = query.has("overlay");
  if (overlay) document.documentElement.dataset.layout = "overlay";

  function draw() {
    show(html`<div class="projected stack ${overlay ? "overlay" : ""}">
      <header class="row spread">
        ${overlay ? nothing : html`<h1>${game.title}</h1>`} ${seatList(match, frame)} ${turnBanner(match, frame)}
      </header>
      ${frame.result ? html`<section class="result card">${scoreTable(match, frame.result)}</section>` : nothing}
      ${log.length ? html`<p class="latest">${sentence(match, log.at(-1))}</p>` : nothing} ${host.element}
    </div>`);
  }

  title(game.title);
  tickClocks(() => frame, draw, signal);
  const take = (...news) => {
    [frame, log] = news;
    host.show(match, frame);
    draw();
  };
  await follow(match.match_id, take, asNobody);
  await followRulings(match, (result) => draw((frame.result = result)), asNobody);
}
