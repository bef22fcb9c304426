// A board with nothing to click, for a projector or a stream. It is always the public's view, whoever opens it.

import { tickClocks } from "../match/clock.js";
import { follow } from "../match/follow.js";
import { hasStarted, openMatch } from "../match/open.js";
import { followRulings, scoreTable } from "../match/outcome.js";
import { followRatings } from "../match/ratings.js";
import { waitingRoom } from "../match/waiting-room.js";
import { poll } from "../shell/api.js";
import { Table, takeScreen } from "../table/table.js";
import { html } from "../vendor/lit-html.js";

export const plain = true;

export default async function ({ params, query, signal, show, title, fail }) {
  const asNobody = { signal, token: null };
  let match, game, board, frame, log;
  const started = async () => {
    ({ match, game, board } = await openMatch(params.id, asNobody));
    if (hasStarted(match)) return true;
    show(waitingRoom(match, game));
  };
  await poll(started, 2_000, signal);
  const table = new Table(game, board);
  const overlay = query.has("overlay");
  if (overlay) document.documentElement.dataset.layout = "overlay";

  function draw() {
    const result = frame.result && html`<section class="result card">${scoreTable(match, frame.result)}</section>`;
    table.dress({ bare: true, title: overlay ? "" : game.title, result });
  }

  title(game.title);
  takeScreen(signal);
  show(table.element);
  tickClocks(() => frame, draw, signal);
  followRatings(match, () => frame?.result, () => frame && draw(), asNobody).catch(fail);
  const take = (...news) => {
    [frame, log] = news;
    table.show(match, frame, log);
    draw();
  };
  await follow(match.match_id, take, asNobody);
  await followRulings(match, (result) => draw((frame.result = result)), asNobody);
}
