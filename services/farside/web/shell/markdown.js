// The little Markdown that a rules text needs. It makes templates, never HTML from strings.

import { html } from "../vendor/lit-html.js";

const BULLET = /^\s*(?:[-*]|\d+\.)\s+/m;

const inline = (text) =>
  text.split(/(\*\*[^*]+\*\*|\*[^*\s][^*]*\*|`[^`]+`)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("**")) return html`<strong>${part.slice(2, -2)}</strong>`;
    return part.startsWith("`") ? html`<code>${part.slice(1, -1)}</code>` : html`<em>${part.slice(1, -1)}</em>`;
  });

function table(text) {
  const [head, , ...rows] = text.split("\n").map((line) => line.trim().replace(/^\||\|$/g, "").split("|"));
  return html`<div class="scrolls">
    <table>
      <thead><tr>${head.map((cell) => html`<th>${inline(cell)}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${inline(cell)}</td>`)}</tr>`)}</tbody>
    </table>
  </div>`;
}

function block(text) {
  if (text.startsWith("#")) return html`<h3>${inline(text.replace(/^#+\s*/, ""))}</h3>`;
  if (text.startsWith("|")) return table(text);
  if (text.search(BULLET) !== 0) return html`<p>${inline(text)}</p>`;
  const items = text.split(BULLET).slice(1).map((item) => html`<li>${inline(item)}</li>`);
  return /^\d/.test(text) ? html`<ol>${items}</ol>` : html`<ul>${items}</ul>`;
}

export function markdown(text) {
  const blocks = text.replace(/\r\n?/g, "\n").replace(/^#.*$/gm, "\n$&\n").split(/\n\s*\n/);
  return blocks.map((each) => each.trim()).filter(Boolean).map(block);
}
