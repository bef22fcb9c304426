// People's text, in any script: searching it, and setting it among other words.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// Unicode doesn't split these into a plain letter and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss", ς: "σ" };
// Accents, Hebrew and Arabic vowel signs, emoji variants and unseen characters.
const OPTIONAL = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1-\u05c2]|[\u064b-\u0655]|[\ufe00-\ufe0f]|\p{Cf}/gu;

/** For a name in a string, where <bdi> can't keep it from reordering the words around it. */
export const isolated = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

const wordsOf = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL, "")
    .replace(/./gu, (letter) => PLAIN[letter] ?? letter)
    .split(/[^\p{L}\p{M}\p{N}]+|[\u02bb\u02bc]/u)
    .filter(Boolean);

/** Whether the text holds every word of the search, whatever their case and accents. */
export function isFound(search, text) {
  const [words, letters] = [wordsOf(search), wordsOf(text).join("")];
  return words.length ? words.every((word) => letters.includes(word)) : text.includes(search.trim());
}
