// A match, for a player or a spectator.

import { BoardHost } from "../board/host.js";
import { loadBoard, loadRules } from "../board/load.js";
import { follow } from "../match/follow.js";
import { isYourMove, logPanel, scoreTable, seatList, turnBanner } from "../match/panels.js";
import { call } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { markdown } from "../shell/markdown.js";
import { switcher } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default async function ({ params, signal, show, title }) {
  const match_id = params.id;
  const match = await call("GetMatch", { match_id }, { signal });
  const game = await gameCalled(match.game, { fresh: true });
  const [board, rules] = await Promise.all([loadBoard(game), loadRules(game).then(markdown)]);
  const send = (move, move_number) => call("Play", { match_id, move_number, move });
  const host = new BoardHost(game, board, match.seat === null ? null : send);
  let [frame, log, tab] = [null, [], "log"];

  function draw() {
    title(isYourMove(frame) ? `● Your move · ${game.title}` : game.title);
    show(html`<div class="table">
      <header><h1>${game.title}</h1>${turnBanner(match, frame)}</header>
      <div class="play">
        ${frame.result ? html`<section class="result card">${scoreTable(match, frame.result)}</section>` : nothing}
        ${host.element}
      </div>
      ${seatList(match, frame, match.seat)}
      <aside class="card">
        ${switcher("Panel", [["log", "Log"], ["rules", "Rules"]], tab, (chosen) => draw((tab = chosen)))}
        ${tab === "log" ? logPanel(match, log) : html`<div class="prose">${rules}</div>`}
      </aside>
    </div>`);
  }

  await follow(match_id, (...news) => {
    [frame, log] = news;
    host.show(match, frame);
    draw();
  }, { signal });
}
