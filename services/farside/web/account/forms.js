// The account page's forms. Each has a heading, fields, a button, and `send`, which may give words to show.

import { call } from "../shell/api.js";
import { adopt, become, me } from "../shell/me.js";
import { linkToShare } from "../shell/qr.js";
import { go } from "../shell/router.js";
import { checkbox, field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const password = (label, name, kind) =>
  field(
    label,
    html`<input name=${name} type="password" required minlength=${kind === "new" ? 8 : 1} maxlength="256" autocomplete="${kind}-password" />`,
    kind === "new" ? "At least 8 characters." : "",
  );

const shownOnce = (what, token) => html`${what} It is shown only now. <code>${token}</code>`;

export function leave() {
  become(null);
  go("/");
}

export const createAccount = {
  heading: "Make an account",
  button: "Make the account",
  fields: () => html`
    <p class="muted">An account lets you sign in on any device.${me() ? " You keep your matches and ratings." : ""}</p>
    ${field("Username", html`<input name="username" required minlength="3" maxlength="30" autocomplete="username" autocapitalize="none" />`, "3 to 30 letters or digits, with no spaces.")}
    ${password("Password", "password", "new")}
  `,
  async send(values) {
    if (me()) await call("CreateAccount", values);
    else await adopt((await call("Register", { ...values, label: "Browser" })).token);
    return `Your account is made, and its password is set. Sign in on any device as ${values.username.trim()}.`;
  },
};

export const rename = {
  heading: "Name",
  button: "Change the name",
  fields: ({ profile }) => field("What others see", html`<input name="name" required maxlength="80" value=${profile.name} />`),
  send: (values) => call("RenamePlayer", values).then(() => "Your name is changed."),
};

export const changePassword = {
  heading: "Password",
  button: "Set the password",
  fields: ({ has_password }) => [
    has_password ? password("Present password", "old_password", "current") : nothing,
    password("New password", "new_password", "new"),
  ],
  send: (values) => call("ChangePassword", values).then(() => "The password is set, and your other devices are signed out."),
};

export const otherDevice = {
  heading: "Move to another device",
  button: "Show a QR code",
  fields: () => html`<p class="muted">Whoever scans it is signed in as you. It works once, within 15 minutes.</p>`,
  send: async ({ event }) => linkToShare("Sign-in link", (await call("CreateSignInLink")).url.replace("#", event ? `?event=${event}#` : "#")),
};

export const notices = {
  heading: "Turn notices",
  button: "Save",
  fields: ({ notices }) =>
    field(
      "Discord or Slack webhook, or ntfy topic",
      html`<input name="url" type="url" value=${notices?.url ?? ""} />`,
      "It hears when a slow match is waiting for you. Leave it empty for no notices.",
    ),
  send: (values) => call("SetNotices", values).then(() => (values.url ? "Notices are on." : "Notices are off.")),
};

export const createToken = {
  heading: "Token for a script",
  button: "Make a token",
  fields: () => field("What it is for", html`<input name="label" required maxlength="40" />`),
  send: async (values) => shownOnce("This token plays as you.", (await call("CreateToken", values)).token),
};

export const createBot = {
  heading: "Your own bots",
  button: "Make a bot",
  fields: ({ bots }) => html`
    ${bots.map((bot) => html`<p><bdi>${bot.name}</bdi> <code>${bot.player_id}</code></p>`)}
    ${field("A new bot's name", html`<input name="name" required maxlength="80" />`)}
  `,
  send: async (values) => shownOnce("This is the bot's token.", (await call("CreateBot", values)).token),
};

export const erase = {
  heading: "Delete me",
  button: "Delete for good",
  fields: ({ has_password }) => html`
    <p class="muted">This erases your name, bots and chat, and resigns your matches. It can't be undone.</p>
    ${has_password ? password("Your password", "password", "current") : nothing} ${checkbox("sure", "I am sure")}
  `,
  async send({ sure, ...values }) {
    if (!sure) return "Tick “I am sure” first.";
    await call("DeletePlayer", values);
    leave();
  },
};
