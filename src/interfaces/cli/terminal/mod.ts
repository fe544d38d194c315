/** Writing to a terminal: buffered output, colour, wrapping and the progress bar. */
export { readInput } from "./input.ts";
export { Output } from "./output.ts";
export { createProgress, type Progress } from "./progress.ts";
export {
  clip,
  detectScreen,
  PLAIN_SCREEN,
  pad,
  paint,
  remainingWidth,
  type Screen,
  severityBadge,
  wrapIndented,
} from "./screen.ts";
