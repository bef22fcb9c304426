// This device's Web Push subscription. It belongs to the token that asked for it.
// optional: api.PushManager, as the switch says so where there is none.
// optional: api.Notification, likewise.

import { call, Refusal } from "../shell/api.js";
import { identity, me } from "../shell/me.js";
import { keep, kept } from "../shell/storage.js";
import { registration } from "./worker.js";

// An iPad says that it is a Mac.
export const isApple = () => /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
export const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

/** What keeps this device from getting pushes: "http", "install", "browser" or "denied". Else "". */
export function obstacle() {
  if (!isSecureContext) return "http";
  if (typeof PushManager === "undefined" || typeof Notification === "undefined") {
    return isApple() && !isInstalled() ? "install" : "browser";
  }
  return Notification.permission === "denied" ? "denied" : "";
}

export const isOn = () => Boolean(me()) && kept("push") === me().token && !obstacle();

const subscription = async () => (await registration)?.pushManager?.getSubscription();

async function subscribe(applicationServerKey) {
  const { token } = me();
  const { pushManager } = await registration;
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey })).toJSON();
  await call("SetPush", { endpoint, ...keys, site: location.protocol === "https:" ? location.origin : "" }, { token });
  keep("push", token);
}

/** Call it straight from a tap, or Safari won't ask. */
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted") return;
  const { public_key } = await call("GetPush");
  try {
    // One that is left over may be another player's, or be for another server's key.
    await (await subscription())?.unsubscribe();
    await subscribe(public_key);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("unavailable", "This browser couldn't reach its push service. That takes the internet.");
  }
}

export async function turnOff() {
  const token = kept("push");
  keep("push", null);
  // Either is enough. The token may be revoked already, and the browser's push service out of reach.
  await Promise.allSettled([subscription().then((old) => old?.unsubscribe()), call("SetPush", {}, { token })]);
}

/** Ends a subscription that isn't the present player's, and renews one that the browser or the server has lost. */
async function reconcile() {
  if (kept("push") && !(isOn() && Notification.permission === "granted")) return turnOff();
  if (!me() || obstacle() || Notification.permission !== "granted") return;
  const [{ public_key, endpoint }, held] = await Promise.all([call("GetPush"), subscription()]);
  if (!endpoint && !isOn()) return;
  // A browser that has erased its storage leaves the server the only one that knows.
  if (endpoint && endpoint === held?.endpoint) return keep("push", me().token);
  await held?.unsubscribe();
  await subscribe(public_key);
}

export function followPlayer() {
  let token;
  const follow = () => {
    if (token === (me()?.token ?? null)) return;
    token = me()?.token ?? null;
    // The next visit tries again.
    reconcile().catch(() => {});
  };
  identity.addEventListener("change", follow);
  follow();
}
