// Links as QR codes. They are made here, so a link that signs someone in goes nowhere else.

import { correction, generate } from "../vendor/lean-qr.js";
import { html, nothing } from "../vendor/lit-html.js";
import { linkToCopy } from "./widgets.js";

const QUIET_MODULES = 4;
const DRAWN_MAX = 4_096;
const drawn = new Map();

function drawing(text) {
  if (drawn.size > DRAWN_MAX) drawn.clear();
  if (!drawn.has(text)) {
    const code = generate(text, { minCorrectionLevel: correction.M });
    let path = "";
    for (let y = 0; y < code.size; y++) {
      for (let x = 0; x < code.size; x++) if (code.get(x, y)) path += `M${x + QUIET_MODULES} ${y + QUIET_MODULES}h1v1h-1z`;
    }
    drawn.set(text, { path, side: code.size + 2 * QUIET_MODULES });
  }
  return drawn.get(text);
}

export const absolute = (address) => new URL(address, location.href).href;

export function qrCode(label, address) {
  const { path, side } = drawing(absolute(address));
  return html`<svg class="qr" viewBox="0 0 ${side} ${side}" role="img" aria-label="QR code: ${label}" shape-rendering="crispEdges">
    <rect width=${side} height=${side} fill="#fff" /><path d=${path} fill="#000" />
  </svg>`;
}

export const onlyHereNotice = (address) =>
  /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address, location.href).hostname)
    ? html`<p class="notice small no-print">
        This address works only on this computer. For phones, run <code>farside serve --lan</code> and open the address that it prints.
      </p>`
    : nothing;

export const linkToShare = (label, address) =>
  html`<div class="stack share">${qrCode(label, address)} ${linkToCopy(label, address)} ${onlyHereNotice(address)}</div>`;
