// The reader's own account.

import { EntriesCard } from "../account/entries.js";
import * as forms from "../account/forms.js";
import { formerGuests } from "../account/guests.js";
import { PushSwitch } from "../app/switch.js";
import { choices } from "../lobby/forms.js";
import { playerLink } from "../players/links.js";
import { call } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { become, me } from "../shell/me.js";
import { Action, counted, valuesOf, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default async function ({ signal, show, title }) {
  let [account, blocks, reports, news] = [null, null, 0, ""];
  const dialog = new Dialog(signal);
  const entries = new EntriesCard(dialog, draw);

  async function refresh() {
    account = me() && (await call("GetAccount", {}, { signal }));
    blocks = account && (await call("ListBlocks", {}, { signal }));
    await entries.refresh(signal);
    if (account?.profile.admin) reports = (await call("ListReports", { limit: 1 }, { signal })).total;
    if (account) become({ ...me(), name: account.profile.name });
  }

  /** Gives the function that draws the form. */
  function card({ heading, button, fields, send }) {
    let said = null;
    const action = new Action(async (event) => {
      const form = event.target;
      const hadPassword = Boolean(account?.has_password);
      [said, news] = [null, ""];
      said = await send(valuesOf(event));
      await refresh();
      // The form that sets a first password leaves the page, so its word goes to the top.
      if (account?.has_password && !hadPassword) [said, news] = [null, said];
      for (const secret of form.querySelectorAll("[type=password]")) secret.value = "";
    }, draw);
    return () => html`<form class="card stack" @submit=${action.run}>
      <h2>${heading}</h2>
      ${fields(account)} ${action.refusal} ${said ? html`<div class="notice" role="status">${said}</div>` : nothing}
      <p><button ?disabled=${action.busy}>${button}</button></p>
    </form>`;
  }

  const [rename, createAccount, changePassword, otherDevice, ...more] = [
    ...[forms.rename, forms.createAccount, forms.changePassword, forms.otherDevice],
    ...[forms.notices, forms.createToken, forms.createBot, forms.erase],
  ].map(card);
  const lobby = card(choices);
  const revoke = new Action((token_id) => call("RevokeToken", { token_id }).then(refresh), draw);
  const signOut = new Action(() => call("RevokeToken").then(forms.leave), draw);

  const guests = formerGuests(draw, dialog);
  const pushes = new PushSwitch(() => account && draw(), signal);
  const lift = new Action(async (method, player_id) => (blocks = await call(method, { player_id, lift: true })), draw);

  const blockRow = (method, words) => (player) => html`<div class="row spread">
    ${playerLink(player)} <button @click=${() => lift.run(method, player.player_id)}>${words}</button>
  </div>`;

  const blockList = () => html`<section class="card stack">
    <h2>Muted and blocked</h2>
    ${blocks.muted.map(blockRow("MutePlayer", "Unmute"))} ${blocks.blocked.map(blockRow("BlockPlayer", "Unblock"))} ${lift.refusal}
  </section>`;

  const devices = () => html`<section class="card stack">
    <h2>Devices and tokens</h2>
    ${account.tokens.map(
      ({ token_id, label, created_ms, current }) => html`<div class="row spread">
        <span><bdi>${label || "Browser"}</bdi> ${created_ms ? html`<small class="muted">${when(created_ms)}</small>` : nothing}</span>
        ${current ? html`<span class="tag">this one</span>` : html`<button @click=${() => revoke.run(token_id)}>Revoke</button>`}
      </div>`,
    )}
    ${revoke.refusal}
  </section>`;

  function draw() {
    if (!account) return show(html`<div class="narrow stack account-page">${createAccount()} ${guests()}</div>`);
    const { name, username, player_id, admin, muted, name_locked } = account.profile;
    show(html`<div class="narrow stack account-page">
      <header class="row spread">
        <div class="grow">
          <h1><bdi>${name}</bdi> ${admin ? html`<span class="tag strong">admin</span>` : nothing}</h1>
          <p class="muted small">${username || "A guest, known only to this browser"} · <code>${player_id}</code></p>
          <p class="row links small"><a href="/players/${player_id}">Profile and ratings</a>${admin ? html`<a href="/admin">Admin</a><a href="/events/new">New event</a>` : nothing}</p>
        </div>
        ${username ? html`<button @click=${signOut.run}>Sign out</button>` : html`<a class="button" href="/sign-in">Sign in</a>`}
      </header>
      ${news ? html`<p class="notice good" role="status">${news}</p>` : nothing}
      ${admin && reports ? html`<p class="notice"><a href="/admin">${counted(reports, "report")} to look at</a></p>` : nothing}
      ${account.notices_trouble ? html`<p class="notice">Your turn notices aren't arriving. ${account.notices_trouble}</p>` : nothing}
      ${muted ? html`<p class="notice">An admin has muted you in every chat on this server.</p>` : nothing}
      ${admin && !username ? html`<p class="notice">You are this server's admin, but only in this browser. Make an account below to keep the role.</p>` : nothing}
      ${entries.hasNews ? entries.markup : nothing}
      ${signOut.refusal} ${username && !account.has_password ? changePassword() : nothing}
      ${username ? nothing : createAccount()}
      ${name_locked ? html`<p class="notice">An admin gave you this name, and only an admin can change it.</p>` : rename()}
      ${pushes.card} ${lobby()} ${otherDevice()}
      ${blocks?.muted.length || blocks?.blocked.length ? blockList() : nothing} ${guests(Boolean(username))} ${entries.hasNews ? nothing : entries.markup}
      <details>
        <summary>${username ? "Password, devices" : "Devices"}, notices, bots and deletion</summary>
        <div class="stack">${account.has_password ? changePassword() : nothing} ${devices()} ${more.map((each) => each())}</div>
      </details>
    </div>`);
  }

  title("Account");
  await refresh();
  draw();
}
