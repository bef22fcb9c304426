// A browser paints a whole SVG again whenever anything in it moves, so a map's pieces get an SVG of their own.

import { html } from "../vendor/lit-html.js";

export const layers = (box, label, ground, pieces) =>
  html`<svg class="map" viewBox=${box.join(" ")} role="group" aria-label=${label}>${ground}</svg>
    <svg class="map map-pieces" viewBox=${box.join(" ")} role="none">${pieces}</svg>`;
