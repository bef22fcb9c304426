// Follows a match's frames, across reconnections, and keeps its log.

import { stream } from "../shell/api.js";

/** Calls `onFrame(frame, log)` for each. A frame gains `heard`, the moment from which its clocks run. */
export function follow(matchId, onFrame, { says_ready = false, receipt, ...options }) {
  const log = [];
  let last = 0;
  const take = (frame, text) => {
    receipt?.note("frame", text, last);
    if (frame.frame > last) log.push(...frame.log);
    last = frame.frame;
    onFrame({ ...frame, heard: performance.now() }, log);
  };
  return stream("Watch", () => ({ match_id: matchId, after_frame: last, says_ready }), take, options);
}
