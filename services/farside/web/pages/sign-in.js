// Signing in, with a password or a one-time link.

import { amGuest, formerGuests, switchTo } from "../account/guests.js";
import { askToClaim } from "../players/merge.js";
import { call } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { keep, kept } from "../shell/storage.js";
import { Action, field, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const signingIn = { token: null };
const label = "Browser";

export default async function ({ query, signal, show, title }) {
  const event = query.get("event");
  // A link waits in this tab while its holder signs in to their account.
  const code = location.hash.slice(1) || (event && kept("link", "sessionStorage")) || "";
  if (event) keep("link", null, "sessionStorage");
  const next = new URL(query.get("next") ?? (event ? `/events/${encodeURIComponent(event)}` : code ? "/account" : "/"), location.href);

  const goOn = () => go(next.origin === location.origin ? next.href : "/", { replace: true });
  const guest = await amGuest();
  const guests = formerGuests(draw);
  const signIn = new Action(async (submitted) => {
    const asked = code ? call("RedeemSignInLink", { code, label }, signingIn) : call("SignIn", { ...valuesOf(submitted), label }, signingIn);
    await switchTo((await asked).token);
    goOn();
  }, draw);
  const dialog = new Dialog(signal);
  const claim = new Action(() => askToClaim(dialog, { code }, goOn), draw);
  const mayClaim = code && event && me() && !guest;

  const credentials = html`
    ${field("Username", html`<input name="username" required autocomplete="username" autocapitalize="none" />`)}
    ${field("Password", html`<input name="password" type="password" required autocomplete="current-password" />`)}
  `;

  const leaving = () => html`<p class="notice">
    You have played here as the guest <bdi>${me().name}</bdi>. Those matches and ratings don't move to whoever you sign in as,
    but you can switch back from the account page. To keep them on any device, <a href="/account">make an account for this guest</a>.
  </p>`;

  const help = html`<details>
      <summary>Forgot your password?</summary>
      <p class="muted">This server sends no email. Ask one of its admins to reset your password: they get a link for you, with which you set a new one.</p>
    </details>
    <p class="muted">You need no account to <a href="/">play</a>. With one, you keep your matches and ratings on any device.</p>
    <a class="button" href="/account">Register</a>`;

  // A link takes a click, so that its preview in a chat app doesn't use it up.
  function draw() {
    show(html`<div class="narrow stack"><form class="card stack" @submit=${signIn.run}>
      <h1>Sign in</h1>
      ${code ? html`<p>This link signs this browser in${event ? ", and opens your place in the event" : ""}. It works once.</p>` : credentials}
      ${!me() ? nothing : guest ? leaving() : html`<p class="muted">This browser is signed in as <bdi>${me().name}</bdi>.</p>`}
      ${signIn.refusal}
      ${mayClaim ? html`${claim.refusal}<button type="button" class="primary" ?disabled=${claim.busy} @click=${claim.run}>Take this place with my account</button>` : nothing}
      <button class=${mayClaim ? "" : "primary"} ?disabled=${signIn.busy}>Sign in${mayClaim ? " as the guest" : ""}</button>
      ${code && event && me() ? html`<a href=${next.href}>Used it already? Go to the event</a>` : nothing}
      ${code && event && !mayClaim ? html`<p class="muted small">Have an account? <a href="/sign-in?next=${encodeURIComponent(location.pathname + location.search)}" @click=${() => keep("link", code, "sessionStorage")}>Sign in to it first</a>, and take this place with it.</p>` : nothing}
      ${code ? nothing : help}
    </form>${guests()}</div>`);
  }

  title("Sign in");
  draw();
}
