// A game: its rules, and the form that starts a match.

import { loadRules } from "../board/load.js";
import { cover } from "../match/list.js";
import { waysToPlay } from "../setup/ways.js";
import { gameCalled, playerRange } from "../shell/games.js";
import { markdown } from "../shell/markdown.js";
import { nameField, signedIn } from "../shell/me.js";
import { go, setQuery } from "../shell/router.js";
import { Action, revealInvalid, switcher, valuesOf } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

export default async function ({ params, query, show, title }) {
  const game = await gameCalled(params.id, { fresh: true });
  const rules = markdown(await loadRules(game));
  const ways = waysToPlay(game);
  let way = Object.hasOwn(ways, query.get("way")) ? query.get("way") : "bots";

  const start = new Action(async (event) => {
    const values = valuesOf(event);
    go(await ways[way].start(game, values, (await signedIn(values.name)).player_id));
  }, draw);

  function choose(chosen) {
    setQuery({ way: (way = chosen) });
    draw();
  }

  function draw() {
    show(html`<div class="game-page">
      <header>
        ${cover(game)}
        <div class="stack">
          <h1>${game.title}</h1>
          <p>${game.summary}</p>
          <p class="muted small">${[playerRange(game), game.credit].filter(Boolean).join(" · ")}</p>
          <p class="small"><a href="/watch?game=${game.id}">Watch</a> · <a href="/leaderboards?game=${game.id}">Leaderboard</a> · <a href="/events/new?game=${game.id}">Run an event</a></p>
        </div>
      </header>
      <form class="card stack" @submit=${start.run} @invalid=${revealInvalid}>
        ${switcher("How to play", Object.entries(ways).map(([key, { name }]) => [key, name]), way, choose)}
        ${nameField()} ${ways[way].fields(game)} ${start.refusal}
        <button class="primary" ?disabled=${start.busy}>${ways[way].button}</button>
      </form>
      <section class="card prose"><h2>How to play</h2>${rules}</section>
    </div>`);
  }

  title(game.title);
  draw();
}
