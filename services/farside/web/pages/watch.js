// Matches to watch now, and to replay.

import { MatchList } from "../match/list.js";
import { poll } from "../shell/api.js";
import { games } from "../shell/games.js";
import { go } from "../shell/router.js";
import { select } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

const REFRESH_MS = 4_000;

export default async function ({ query, signal, show, title }) {
  const hosted = await games();
  const game = query.get("game") ?? "";
  const live = new MatchList({ game }, draw, signal);
  const finished = new MatchList({ game, status: "finished" }, draw, signal, 9);
  const filter = ({ target }) => go(`/watch?game=${target.value}`, { replace: true });

  function draw() {
    show(html`<div class="stack">
      <div class="row spread">
        <h1>Watch</h1>
        <label class="row" @change=${filter}>
          Game ${select("game", [["", "All games"], ...hosted.map(({ id, title }) => [id, title])], game)}
        </label>
      </div>
      <h2>Being played now</h2>
      ${live.markup(hosted, html`Nobody is playing just now. <a href="/">Start a match</a>.`)}
      <h2>Replays</h2>
      ${finished.markup(hosted, "No match has finished yet.")}
    </div>`);
  }

  title("Watch");
  await poll(async () => draw(await Promise.all([live.refresh(), finished.refresh()])), REFRESH_MS, signal);
}
