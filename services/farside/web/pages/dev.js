// The page of `farside dev`: every seat of one game, dealt again and replayed whenever its files are saved.

import { who } from "../board/seats.js";
import { askDev, Sitting } from "../dev/sitting.js";
import { scoreTable } from "../match/outcome.js";
import { OptionForm } from "../setup/option-form.js";
import { poll } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { anySignal } from "../shell/signals.js";
import { keep, kept } from "../shell/storage.js";
import { Action, counted, field, switcher, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const ASK_EVERY_MS = 500;

export default async function ({ signal, show, title }) {
  let work, traceback, game, sitting, dealing, options, seats;
  let [setUp, moves, viewer, note, loaded] = [null, [], "mover", "", ""];

  // The deal outlives a reload of the page, for as long as `farside dev` was started the same way.
  const startedAs = () => JSON.stringify({ ...work, edition: 0 });
  const played = () => sitting?.match ? sitting.moves : moves;
  addEventListener("pagehide", () => keep("dev", { startedAs: startedAs(), setUp, moves: played(), typed: options?.values }), { signal });

  const deal = new Action(async (again) => {
    dealing?.abort();
    [dealing, moves, sitting, note] = [new AbortController(), again, null, ""];
    const fresh = new Sitting();
    await fresh.deal(game, setUp, draw, anySignal([signal, dealing.signal]));
    const count = await fresh.playAgain(again);
    if (count < again.length) note = `Only ${count} of ${counted(again.length, "move")} could be played again.`;
    sitting = fresh;
  }, draw);
  const random = new Action(() => sitting.playAtRandom(), draw);
  const submit = new Action(async (event) => {
    const [values, chosen] = [valuesOf(event), await options.checked()];
    if (!chosen) return;
    setUp = { players: Number(values.players), seed: values.seed, options: chosen };
    return deal.run([]);
  }, draw);

  function pane() {
    const { match, viewers } = sitting;
    const { table, frame } = viewers.get(viewer === "mover" ? (sitting.mover ?? 0) : viewer) ?? viewers.get(0);
    const seats = match.players.map((_, seat) => [seat, who(match, seat)]);
    const names = [["mover", "Whoever moves"], ...seats, ["public", "Public"], ["everything", "Whole truth"]];
    const json = (name, value) => html`<details><summary>${name}</summary><pre>${JSON.stringify(value, null, 1)}</pre></details>`;
    table.dress({
      notices: switcher("Viewer", names, viewer, (chosen) => draw((viewer = chosen))),
      result: frame.result && html`<section class="result card">${scoreTable(match, frame.result)}</section>`,
      panels: [{ name: "Data", body: () => [json("View", frame.view), json("Offers", frame.offers), json("Events", frame.events)] }],
    });
    return html`<section class="pane">${table.element}</section>`;
  }

  function draw() {
    show(html`<div class="dev stack">
      <form class="card" @submit=${submit.run}>
        <h1 class="grow">Designing ${game.title}</h1>
        ${field("Seed", html`<input name="seed" size="10" value=${setUp.seed} />`)}
        ${field("Players", html`<input name="players" type="number" required min=${game.min_players} max=${game.max_players} value=${setUp.players}
          @input=${({ target }) => target.checkValidity() && draw((seats = Number(target.value)))} />`)}
        <button class="primary" ?disabled=${deal.busy}>Deal</button>
        <button type="button" ?disabled=${!sitting?.moves.length} @click=${() => deal.run(sitting.moves.slice(0, -1))}>Undo</button>
        <button type="button" ?disabled=${sitting?.mover === undefined} @click=${random.run}>Random move</button>
        ${game.board_files.some((name) => name.startsWith("tutorial")) ? html`<a class="button" href="/games/${game.id}/learn?dev=1" target="_blank">Guided match</a>` : nothing}
        ${options.chief(seats ?? setUp.players)} ${options.rest()}
      </form>
      ${submit.refusal} ${deal.refusal} ${random.refusal} ${note ? html`<p class="notice" role="status">${note}</p>` : nothing}
      ${traceback ? html`<pre class="refusal" role="alert">${traceback}</pre>` : nothing}
      ${sitting ? pane() : deal.busy ? html`<p class="empty">Dealing…</p>` : nothing}
    </div>`);
  }

  async function check() {
    const status = await askDev();
    if (!status) return;
    ({ work, traceback } = status);
    game = await gameCalled(work.game, { fresh: true });
    if (!setUp) {
      ({ setUp, moves } = kept("dev")?.startedAs === startedAs() ? kept("dev") : { setUp: work, moves: [] });
      options = new OptionForm(game, (setUp !== work && kept("dev").typed) || setUp.options, draw, signal);
      title(`Designing ${game.title}`);
    }
    options.follow(game);
    const edition = `${work.edition} ${game.board_digest}`;
    if (edition !== loaded && !deal.busy) {
      loaded = edition;
      deal.run(played());
    }
    draw();
  }

  await poll(check, ASK_EVERY_MS, signal);
}
