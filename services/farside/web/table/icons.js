// The table's buttons that show a picture.

import { html, nothing } from "../vendor/lit-html.js";

const PATHS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  log: "M9 7h11M9 12h11M9 17h11M4.5 7h.1M4.5 12h.1M4.5 17h.1",
  chat: "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  rules: "M12 7c-2-2-5-2-8-2v13c3 0 6 0 8 2 2-2 5-2 8-2V5c-3 0-6 0-8 2v13",
  about: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5M12 8v.1",
  share: "M12 15V4M8 8l4-4 4 4M5 13v6h14v-6",
  details: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  close: "M6 6l12 12M18 6 6 18",
  back: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  hint: "M9 18h6M10 21h4M12 3a6 6 0 0 0-3 11v1h6v-1a6 6 0 0 0-3-11z",
  previous: "M17 6l-8 6 8 6zM6 6v12",
  skip: "M7 6l8 6-8 6zM18 6v12",
  closer: "M5 12h14M12 5v14",
  further: "M5 12h14",
};

export const icon = (name) =>
  html`<svg class="pictogram" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name] ?? PATHS.details} /></svg>`;

export const iconButton = (name, label, act, { disabled = false, expanded = nothing, count = 0 } = {}) => html`
  <button class="quiet icon" data-icon=${name} aria-label=${count ? `${label}, ${count} new` : label} title=${label}
    aria-expanded=${expanded} ?disabled=${disabled} @click=${act}>
    ${icon(name)}<span class="words">${label}</span>${count ? html`<span class="tag strong">${count}</span>` : nothing}
  </button>
`;
