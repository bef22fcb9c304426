// Series, as players read of them.

import { html } from "../vendor/lit-html.js";

export const seriesAddress = ({ series_id }, rest = "") => `/series/${series_id}${rest}`;

/** A date with its day of the week, in the reader's zone unless another is given. */
export function dayAndTime(unixMs, timeZone = undefined) {
  const date = new Date(unixMs);
  const parts = {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "numeric",
    minute: "2-digit",
  };
  return html`<time datetime=${date.toISOString()}>${date.toLocaleString([], { ...parts, timeZone })}</time>`;
}

export const STOPPED = { paused: "Paused", ended: "Ended" };
