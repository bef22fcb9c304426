// Takes a name off the open page when a moderator changes it, or its player is deleted.

import { mentioned } from "./api.js";
import { become, me } from "./me.js";
import { reopen } from "./router.js";

// These show links and tokens that can't be shown again, and they follow their own orders.
const NEVER_REOPENED = /\/(desk|account|admin)\/?$/;

const renames = new EventTarget();

/** For a page that can take new names in its stride. Any other is opened anew. */
export function onRename(refresh, signal) {
  const take = (event) => {
    event.preventDefault();
    refresh();
  };
  renames.addEventListener("change", take, { signal });
}

/** For a page that shows names in sentences, and so isn't told whose they are. */
export const onAnyRename = (refresh, signal) => renames.addEventListener("any", refresh, { signal });

const isTypedIn = (field) => !field.readOnly && field.value !== field.defaultValue;
const isInUse = () =>
  document.querySelector("dialog[open]") ||
  [...document.querySelectorAll("main textarea, main input:not([type=checkbox], [type=radio], [type=range])")].some(
    isTypedIn,
  );

export function takeNames({ players }, openAnew = reopen) {
  const mine = players.find(({ player_id }) => player_id === me()?.player_id);
  if (mine) become({ ...me(), name: mine.name });
  if (players.length) renames.dispatchEvent(new Event("any"));
  if (!players.some(({ player_id }) => mentioned.has(player_id))) return;
  const unhandled = renames.dispatchEvent(new Event("change", { cancelable: true }));
  if (unhandled && !NEVER_REOPENED.test(location.pathname) && !isInUse()) openAnew();
}
