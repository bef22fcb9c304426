// A player: their ratings with a chart, and their matches.

import { challenge } from "../lobby/forms.js";
import { MatchList } from "../match/list.js";
import { managePlayer, marksOf } from "../players/admin.js";
import { blockChoices, reportChoice } from "../players/blocks.js";
import { ratingChart } from "../players/chart.js";
import { call, callArchived, poll } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { games } from "../shell/games.js";
import { amAdmin, me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { ordinal, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const CHARTED_MAX = 200;
const REFRESH_MS = 8_000;

export default async function ({ params, signal, show, title }) {
  const ask = (name, body) => call(name, body, { signal });
  let [profile, hosted, admin] = await Promise.all([ask("GetProfile", { player_id: params.id }), games(), amAdmin()]);
  const { player_id } = profile;
  const running = new MatchList({ player_id }, draw, signal);
  const finished = new MatchList({ player_id, status: "finished" }, draw, signal);
  const withHistory = async (rating) => ({ ...rating, ...(await callArchived("GetRatingHistory", { player_id, game: rating.game, variant: rating.variant, limit: CHARTED_MAX }, { signal })) });
  const [ratings] = await Promise.all([
    ask("ListRatings", { player_id }).then(({ ratings, variant_ratings }) =>
      Promise.all([...ratings, ...variant_ratings].sort((a, b) => a.game.localeCompare(b.game)).map(withHistory))),
    running.refresh(),
    finished.refresh(),
  ]);
  let blocks = me() && (await ask("ListBlocks"));
  const dialog = new Dialog(signal);
  const changed = async (deleted) => (deleted ? go("/admin") : draw((profile = await ask("GetProfile", { player_id }))));

  const changeRow = ({ finished_ms, place, rating, change }) => html`<tr>
    <td>${when(finished_ms)}</td><td>${place || "No place"}</td><td class="number">${change < 0 ? "−" : "+"}${Math.abs(change)}</td><td class="number">${rating}</td>
  </tr>`;

  function ratingTitle(game, variant) {
    const { title = game, presets = [] } = hosted.find(({ id }) => id === game) ?? {};
    return variant ? `${title}, ${presets.find(({ name }) => name === variant)?.title ?? variant}` : title;
  }

  const ratingCard = ({ game, variant, rating, matches, provisional, place, changes = [], fault }) => html`<section class="card stack rating">
    <div class="row spread">
      <div>
        <h2>${ratingTitle(game, variant)}</h2>
        <small class="muted">${matches} rated ${matches === 1 ? "match" : "matches"} · ${place ? html`<a href="/leaderboards?game=${game}&variant=${variant}">${ordinal(place)} on the leaderboard</a>` : "not on the leaderboard"}</small>
      </div>
      <p>${tag(provisional && "provisional")} <strong class="big">${rating}</strong></p>
    </div>
    ${changes.length ? ratingChart(changes) : nothing}
    ${fault ? html`<p class="muted">${fault}</p>` : nothing}
    <details ?hidden=${fault}>
      <summary>Match by match</summary>
      <table class="small">
        <thead><tr><th>When</th><th>Place</th><th class="number">Change</th><th class="number">Rating</th></tr></thead>
        <tbody>${changes.map(changeRow)}</tbody>
      </table>
    </details>
  </section>`;

  const mayChallenge = () =>
    player_id !== me()?.player_id && !profile.banned && !blocks?.blocked.some((each) => each.player_id === player_id);

  function defences() {
    if (!me() || player_id === me().player_id) return nothing;
    const choices = [...blockChoices(dialog, profile, blocks, (now) => draw((blocks = now))), reportChoice(dialog, profile)];
    return html`<div class="row">${choices.map(([words, ask]) => html`<button class="slim" @click=${ask}>${words}</button>`)}</div>`;
  }

  function draw() {
    title(profile.name);
    show(html`<div class="stack">
      <header class="row spread">
        <div class="grow">
          <h1><bdi>${profile.name}</bdi> ${marksOf(profile)}</h1>
          <p class="muted small">
            ${(profile.username && (profile.username === profile.name ? "Has an account" : profile.username)) || (profile.bot ? html`<a href="/players/${profile.owner_id}">Someone's bot</a>` : profile.banned ? "A player" : "A guest")} · joined ${when(profile.created_ms)}
          </p>
          <details class="muted small"><summary>Player id</summary><code>${player_id}</code></details>
        </div>
        ${player_id === me()?.player_id ? html`<a class="button" href="/account">My account</a>` : nothing}
        ${mayChallenge() ? html`<button class="primary" @click=${() => challenge(profile, signal)}>Challenge</button>` : nothing}
        ${admin ? html`<button @click=${() => managePlayer(dialog, profile, changed)}>Manage</button>` : nothing}
      </header>
      ${defences()}
      ${ratings.length ? html`<div class="sheets">${ratings.map(ratingCard)}</div>` : html`<p class="empty">No rating yet. It comes with the first rated match.</p>`}
      ${running.matches.length ? html`<h2>${running.matches.some(({ status }) => status === "waiting") ? "In play or waiting" : "In play"}</h2>${running.markup(hosted)}` : nothing}
      <h2>Match history</h2>
      ${finished.markup(hosted, "No finished match yet.")}
    </div>`);
  }

  draw();
  await poll(async () => draw(await Promise.all([running.refresh(), finished.refresh()])), REFRESH_MS, signal);
}
