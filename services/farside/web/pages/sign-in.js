// Signing in, with a password or a one-time link.

import { call } from "../shell/api.js";
import { adopt, me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, field, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const signingIn = { token: null };
const label = "Browser";

export default function ({ query, show, title }) {
  const code = location.hash.slice(1);
  const event = query.get("event");
  const next = new URL(query.get("next") ?? (event ? `/events/${encodeURIComponent(event)}` : code ? "/account" : "/"), location.href);

  const signIn = new Action(async (submitted) => {
    const asked = code ? call("RedeemSignInLink", { code, label }, signingIn) : call("SignIn", { ...valuesOf(submitted), label }, signingIn);
    await adopt((await asked).token);
    go(next.origin === location.origin ? next.href : "/", { replace: true });
  }, draw);

  const credentials = html`
    ${field("Username", html`<input name="username" required autocomplete="username" autocapitalize="none" />`)}
    ${field("Password", html`<input name="password" type="password" required autocomplete="current-password" />`)}
  `;

  // A link takes a click, so that its preview in a chat app doesn't use it up.
  function draw() {
    show(html`<form class="narrow card stack" @submit=${signIn.run}>
      <h1>Sign in</h1>
      ${code ? html`<p>This link signs this browser in${event ? ", and opens your place in the event" : ""}. It works once.</p>` : credentials}
      ${me() ? html`<p class="notice">This browser will no longer be <bdi>${me().name}</bdi>. A guest can't sign back in.</p>` : nothing}
      ${signIn.refusal}
      <button class="primary" ?disabled=${signIn.busy}>Sign in</button>
      ${code && event && me() ? html`<a href=${next.href}>Used it already? Go to the event</a>` : nothing}
      ${code ? nothing : html`<p class="muted">You need no account to <a href="/">play</a>. To keep your matches and ratings, <a href="/account">make one</a>.</p>`}
    </form>`);
  }

  title("Sign in");
  draw();
}
