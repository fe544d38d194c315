/** Writing to a terminal: buffered output, colour, wrapping and the progress bar. */
export { Output } from "./output.ts";
export { createProgress, type Progress } from "./progress.ts";
export { badge, clip, hanging, PLAIN_SCREEN, pad, paint, room, type Screen, screenOf } from "./screen.ts";
