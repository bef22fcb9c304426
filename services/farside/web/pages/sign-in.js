// Signing in, with a password or a one-time link.

import { amGuest, formerGuests, switchTo } from "../account/guests.js";
import { call } from "../shell/api.js";
import { me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, field, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const signingIn = { token: null };
const label = "Browser";

export default async function ({ query, show, title }) {
  const code = location.hash.slice(1);
  const event = query.get("event");
  const next = new URL(query.get("next") ?? (event ? `/events/${encodeURIComponent(event)}` : code ? "/account" : "/"), location.href);

  const guest = await amGuest();
  const guests = formerGuests(draw);
  const signIn = new Action(async (submitted) => {
    const asked = code ? call("RedeemSignInLink", { code, label }, signingIn) : call("SignIn", { ...valuesOf(submitted), label }, signingIn);
    await switchTo((await asked).token);
    go(next.origin === location.origin ? next.href : "/", { replace: true });
  }, draw);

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
      <button class="primary" ?disabled=${signIn.busy}>Sign in</button>
      ${code && event && me() ? html`<a href=${next.href}>Used it already? Go to the event</a>` : nothing}
      ${code ? nothing : help}
    </form>${guests()}</div>`);
  }

  title("Sign in");
  draw();
}
