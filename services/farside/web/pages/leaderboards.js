// A game's best players, and its best cooperative scores.

import { playerLink } from "../players/links.js";
import { optionsTitle } from "../setup/rated.js";
import { call, callArchived } from "../shell/api.js";
import { gameCalled, games } from "../shell/games.js";
import { me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { field, select, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const PAGE_PLACES = 50;

const variantsOf = ({ presets }) => presets.filter(({ variant }) => variant).map(({ name, title }) => [name, title]);

const menu = (label, choices, current, choose) =>
  html`<div class="grow" @change=${({ target }) => choose(target.value)}>${field(label, select(label, choices, current))}</div>`;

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
  const asked = query.has("game") && (await gameCalled(query.get("game")));
  /** The board on which the reader has played most, or else the fullest. */
  async function likeliest() {
    const boards = (asked ? [asked] : hosted).flatMap((each) => ["", ...variantsOf(each).map(([name]) => name)].map((variant) => ({ game: each.id, variant })));
    const own = me() ? await call("ListRatings", { player_id: me().player_id }, { signal }) : {};
    const played = [...(own.ratings ?? []), ...(own.variant_ratings ?? [])].filter((rating) => boards.some(({ game, variant }) => game === rating.game && variant === rating.variant));
    if (played.length) return played.sort((a, b) => b.matches - a.matches)[0];
    const totals = await Promise.all(boards.map(async ({ game, variant }) => (await ask("GetLeaderboard", game, { variant, limit: 1 })).total));
    return boards[totals.indexOf(Math.max(...totals))] ?? {};
  }
  const chosen = asked && query.has("variant") ? { game: asked.id, variant: query.get("variant") } : await likeliest();
  const [game, variant] = [await gameCalled(chosen.game), chosen.variant];
  const offset = Math.max(0, Number.parseInt(query.get("from"), 10) || 0);
  const variants = variantsOf(game);
  const shown = variant ? `${game.title}, ${new Map(variants).get(variant) ?? variant}` : game.title;
  const address = (name) => `/leaderboards?${new URLSearchParams({ game: game.id, variant: name })}`;
  const page = { limit: PAGE_PLACES, offset };
  const [rated, teams] = await Promise.all([ask("GetLeaderboard", game.id, { variant, ...page }), variant ? {} : callArchived("ListHighScores", { game: game.id, ...page }, { signal })]);
  const turnTo = (words, from) => html`<a class="button" href="${address(variant)}&from=${from}">${words}</a>`;

  title(`Leaderboard · ${shown}`);
  show(html`<div class="event stack">
    <h1>Leaderboards</h1>
    <div class="row tight">
      ${menu("Game", hosted.map(({ id, title }) => [id, title]), game.id, (id) => go(`/leaderboards?game=${id}`, { replace: true }))}
      ${variants.length ? menu("Variant", [["", optionsTitle({ rated: true }, game)], ...variants], variant, (name) => go(address(name), { replace: true })) : nothing}
    </div>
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
