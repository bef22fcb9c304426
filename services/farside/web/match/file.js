// A finished match's file.

import { call } from "../shell/api.js";
import { saveFile } from "../shell/widgets.js";

export const fileName = ({ game, match_id }) => `${game}-${match_id}.jsonl`;

export async function linesOf({ match_id }, options) {
  let [lines, offset] = [[], 0];
  do {
    const page = await call("Export", { match_id, offset }, options);
    [lines, offset] = [lines.concat(page.lines), page.next_offset];
  } while (offset);
  return lines;
}

/** With `lines`, those are saved, so that the file is the very one that was checked. */
export async function saveMatch(match, lines) {
  saveFile(fileName(match), "application/x-ndjson", [(lines ?? (await linesOf(match))).join("\n"), "\n"]);
}
