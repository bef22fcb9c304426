// A game: its rules, and the form that starts a match.

import { loadRules } from "../board/load.js";
import { cover } from "../match/list.js";
import { OptionForm, showFault } from "../setup/option-form.js";
import { keepForm, keptForm, Typed } from "../setup/typed.js";
import { spectatorFields, waysToPlay } from "../setup/ways.js";
import { gameCalled, playerRange } from "../shell/games.js";
import { markdown } from "../shell/markdown.js";
import { nameField, signedIn } from "../shell/me.js";
import { go, setQuery } from "../shell/router.js";
import { Action, revealInvalid, switcher, valuesOf } from "../shell/widgets.js";
import { tutorialLink, tutorialOffer } from "../tutorial/offer.js";
import { html, nothing } from "../vendor/lit-html.js";

export default async function ({ params, query, signal, show, title }) {
  const game = await gameCalled(params.id, { fresh: true });
  const rules = markdown(await loadRules(game));
  const ways = waysToPlay(game);
  const earlier = keptForm(game.id, game.options_schema);
  let way = [query.get("way"), earlier?.way, "bots"].find((each) => Object.hasOwn(ways, each));
  const [typed, options] = [new Typed(earlier?.typed), new OptionForm(game, earlier?.options, draw, signal)];
  let values = {};
  let finder, finding;

  const start = new Action(async (event) => {
    const values = valuesOf(event);
    const chosen = await options.checked();
    if (!chosen || showFault(event.target)) return;
    const { player_id } = await signedIn(values.name);
    go(await (way === "queue" ? finder.start(values, chosen) : ways[way].start(game, values, player_id, chosen)));
  }, draw);

  function choose(chosen) {
    setQuery({ way: (way = chosen) });
    draw();
    // An upgraded server no longer has this edition's files.
    if (way === "queue") find().catch(() => location.reload());
  }

  const find = () =>
    (finding ??= import("../setup/find.js").then(async ({ findPlayers }) => draw((finder = await findPlayers(game, options, draw, signal)))));

  /** Some fields follow others, and a menu may not offer what was kept, so the form is drawn until it agrees with itself. */
  function draw() {
    if (signal.aborted) return;
    options.rate(way === "queue" && "rated" in values);
    keepForm(game.id, game.options_schema, { way, typed: typed.values, options: options.values });
    page();
    const form = document.querySelector(".new-match");
    typed.restore(form);
    const drawn = JSON.stringify(values);
    values = Object.fromEntries([...new FormData(form)].filter(([name]) => !name.startsWith("option-")));
    if (JSON.stringify(values) !== drawn) draw();
  }

  function page() {
    const { fields, button } = ways[way];
    show(html`<div class="game-page">
      <header>
        ${cover(game)}
        <div class="stack">
          <h1>${game.title}</h1>
          <p>${game.summary}</p>
          <p class="muted small">${[playerRange(game), game.credit].filter(Boolean).join(" · ")}</p>
          <p class="row links small">${tutorialLink(game)}<a href="/watch?game=${game.id}">Watch</a><a href="/leaderboards?game=${game.id}">Leaderboard</a><a href="/events/new?game=${game.id}">Run an event</a></p>
        </div>
      </header>
      <form class="new-match card stack" @submit=${start.run} @input=${(event) => typed.note(event) && draw()} @invalid=${revealInvalid}>
        ${tutorialOffer(game, draw)}
        ${switcher("How to play", Object.entries(ways).map(([key, { name, teamName }]) => [key, (options.cooperative && teamName) || name]), way, choose)}
        ${way === "queue" ? (finder?.markup(values, start) ?? nothing) : html`
          ${options.chief(Number(values.players))}
          ${fields(game, values, options)} ${nameField()} <div>${options.rest()}${spectatorFields(values)}</div>
          <footer class="stack">${start.refusal}<button class="primary" ?disabled=${start.busy}>${button}</button></footer>`}
      </form>
      <section class="card prose"><h2>How to play</h2>${rules}</section>
    </div>`);
  }

  title(game.title);
  draw();
  if (way === "queue") await find();
}
