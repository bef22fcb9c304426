// A game's best players, and its best cooperative scores.

import { playerLink } from "../players/links.js";
import { call, callArchived } from "../shell/api.js";
import { gameCalled, games } from "../shell/games.js";
import { me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { switcher, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const PAGE_PLACES = 50;

const ratingRow = ({ place, player, rating, matches, provisional }) => html`<tr class=${player.player_id === me()?.player_id ? "you" : ""}>
  <td class="number">${place}</td>
  <td class="name">${playerLink(player)} ${tag(player.player_id === me()?.player_id && "you")} ${tag(provisional && "provisional")}</td>
  <td class="number points">${rating}</td>
  <td class="number muted">${matches}</td>
</tr>`;

const scoreRow = ({ place, players, score, won, match_id, finished_ms }) => html`<tr>
  <td class="number">${place}</td>
  <td class="name"><span class="row">${players.map(playerLink)} ${tag(won && "✓ won", "advances")}</span></td>
  <td class="number points">${score}</td>
  <td class="small"><a href="/matches/${match_id}/replay">${when(finished_ms)}</a></td>
</tr>`;

const board = (headings, rows) => html`<section class="card sheet">
  <table class="standings">
    <thead><tr>${headings.map((words, index) => html`<th class=${index === 1 || words === "Replay" ? "" : "number"}>${words}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table>
</section>`;

export default async function ({ query, signal, show, title }) {
  const hosted = await games();
  const ask = (name, game, more) => call(name, { game, ...more }, { signal });
  const busiest = async () => {
    const totals = await Promise.all(hosted.map(async ({ id }) => (await ask("GetLeaderboard", id, { limit: 1 })).total));
    return hosted[totals.indexOf(Math.max(...totals))]?.id;
  };
  const game = await gameCalled(query.get("game") ?? (await busiest()));
  const offset = Math.max(0, Number.parseInt(query.get("from"), 10) || 0);
  const variant = query.get("variant") ?? "";
  const variants = game.presets.filter((preset) => preset.variant).map(({ name, title }) => [name, title]);
  const shown = variant ? `${game.title}, ${new Map(variants).get(variant) ?? variant}` : game.title;
  const address = (name) => `/leaderboards?${new URLSearchParams({ game: game.id, ...(name && { variant: name }) })}`;
  const page = { limit: PAGE_PLACES, offset };
  const [rated, teams] = await Promise.all([ask("GetLeaderboard", game.id, { variant, ...page }), variant ? {} : callArchived("ListHighScores", { game: game.id, ...page }, { signal })]);
  const turnTo = (words, from) => html`<a class="button" href="${address(variant)}&from=${from}">${words}</a>`;

  title(`Leaderboard · ${shown}`);
  show(html`<div class="event stack">
    <h1>Leaderboards</h1>
    ${switcher("Game", hosted.map(({ id, title }) => [id, title]), game.id, (id) => go(`/leaderboards?game=${id}`, { replace: true }))}
    ${variants.length ? switcher("Variant", [["", "Standard"], ...variants], variant, (name) => go(address(name), { replace: true })) : nothing}
    ${rated.ratings.length
      ? html`${board(["Place", "Player", "Rating", "Matches"], rated.ratings.map(ratingRow))}
          <p class="muted small">Everyone starts at 1500. A rating is provisional until it rests on ten matches, and is listed after the others.</p>`
      : rated.total ? nothing : html`<p class="empty">Nobody has a rating in ${shown} yet. <a href="/games/${game.id}?way=queue">Find players</a> for a rated match.</p>`}
    ${teams.fault ? html`<h2>Cooperative scores</h2><p class="muted">${teams.fault}</p>` : nothing}
    ${teams.scores?.length ? html`<h2>Cooperative scores</h2>${board(["Place", "Team", "Score", "Replay"], teams.scores.map(scoreRow))}` : nothing}
    <div class="row">
      ${offset ? turnTo("Higher places", Math.max(0, offset - PAGE_PLACES)) : nothing}
      ${Math.max(rated.total, teams.total ?? 0) > offset + PAGE_PLACES ? turnTo("Lower places", offset + PAGE_PLACES) : nothing}
    </div>
  </div>`);
}
