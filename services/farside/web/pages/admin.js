// For admins: reports, every player, and the matches that are held.

import { namesOf } from "../match/open.js";
import { managePlayer, marksOf } from "../players/admin.js";
import { Reports } from "../players/reports.js";
import { call, poll } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { Action, inWords, valuesOf, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const REPORTS_POLL_MS = 10_000;

export default async function ({ signal, show, title }) {
  const dialog = new Dialog(signal);
  let [players, search, next, held] = [[], "", "", []];

  async function fetch(page = "") {
    const answer = await call("ListPlayers", { search, page }, { signal });
    [players, next] = [[...(page ? players : []), ...answer.players], answer.next_page];
    draw();
  }

  const changed = () => reports.refresh().then(() => fetch());
  const reports = new Reports(dialog, { changed, redraw: draw, signal });
  const find = new Action((event) => {
    search = valuesOf(event).search;
    return fetch();
  }, draw);
  const more = new Action(() => fetch(next), draw);
  const fetchHeld = async () => (held = (await call("ListHeldMatches", {}, { signal })).matches);
  const release = new Action((match_id, call_off) => call("ReleaseMatch", { match_id, call_off }).then(fetchHeld), draw);

  const heldCard = ({ match_id, game, players, held_reason }) => html`<section class="card stack">
    <p><a href="/matches/${match_id}">${inWords(game)}: <bdi>${namesOf(players)}</bdi></a> <span class="muted">${held_reason}</span></p>
    <div class="row">
      <button @click=${() => release.run(match_id, false)}>Let it go on</button>
      <button class="danger" @click=${() => release.run(match_id, true)}>Call it off</button>
    </div>
  </section>`;

  const row = (profile) => html`<tr>
    <td class="name"><a class="entrant" href="/players/${profile.player_id}"><bdi>${profile.name}</bdi></a> ${marksOf(profile)}</td>
    <td class="name muted">${profile.username || `${profile.bot ? "" : "a guest, "}#${profile.player_id.slice(-4)}`}</td>
    <td class="minor muted small">${when(profile.created_ms)}</td>
    <td class="controls"><button class="slim" aria-label="Manage ${profile.name}" @click=${() => managePlayer(dialog, profile, changed)}>Manage</button></td>
  </tr>`;

  function draw() {
    show(html`<div class="event stack">
      <h1>Admin</h1>
      ${held.length ? html`<h2>Matches on hold</h2>${held.map(heldCard)}` : nothing} ${release.refusal}
      ${reports.markup()}
      <div class="row spread">
        <h2>Players</h2>
        <form class="row tight" @submit=${find.run}><input class="grow" name="search" type="search" aria-label="Name, username or id" placeholder="Name, username or id" /><button>Search</button></form>
      </div>
      ${find.refusal}
      ${players.length
        ? html`<section class="card sheet">
            <table class="entrants"><thead><tr><th>Name</th><th>Username</th><th class="minor">Joined</th><td></td></tr></thead><tbody>${players.map(row)}</tbody></table>
          </section>`
        : html`<p class="empty">Nobody ${next ? "among the newest players " : ""}has that name.</p>`}
      ${next ? html`<p><button @click=${more.run}>Look further</button></p>` : nothing} ${more.refusal}
    </div>`);
  }

  title("Admin");
  await fetchHeld();
  await fetch();
  await poll(() => reports.refresh().then(draw), REPORTS_POLL_MS, signal);
}
