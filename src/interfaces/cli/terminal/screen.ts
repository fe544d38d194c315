import { isatty } from "node:tty";
import type { Severity } from "../../../base/mod.ts";
import type { Environment } from "../../../base/settings/mod.ts";

const MAX_WIDTH = 120;
const MIN_TEXT_WIDTH = 20;

const STYLES = {
  bold: "1",
  dim: "2",
  command: "36",
  warning: "33",
  error: "1;31",
  CRITICAL: "1;31",
  HIGH: "31",
  MEDIUM: "33",
  LOW: "34",
  INFO: "2",
} satisfies Record<Severity, string> & Record<string, string>;

/** What the terminal, pipe or file that a view is printed to can show. */
export interface Screen {
  /** Infinite in a pipe or a file, where a line should stay whole for `grep`. */
  width: number;
  colour: boolean;
  /** Whether a line can be redrawn, as a progress bar needs. */
  interactive: boolean;
}

export const PLAIN_SCREEN: Screen = { width: Infinity, colour: false, interactive: false };

export function detectScreen(stream: "stdout" | "stderr", env: Environment): Screen {
  if (!isatty(stream === "stdout" ? 1 : 2)) return PLAIN_SCREEN;
  const interactive = env.TERM !== "dumb";
  return {
    width: Math.min(process[stream].columns || 80, MAX_WIDTH),
    colour: interactive && !env.NO_COLOR,
    interactive,
  };
}

export function paint(screen: Screen, style: keyof typeof STYLES, text: string): string {
  return screen.colour && text !== "" ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** A severity in its colour, padded so that what follows lines up. */
export function severityBadge(screen: Screen, severity: Severity): string {
  return pad(paint(screen, severity, severity), "CRITICAL".length);
}

export function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - Bun.stringWidth(text)));
}

/** Cuts plain text to a width, ending it with an ellipsis. */
export function clip(text: string, width: number): string {
  if (Bun.stringWidth(text) <= width) return text;
  let kept = "";
  let used = 0;
  for (const character of text) {
    used += Bun.stringWidth(character);
    if (used >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** How many columns are left on a line after `prefix`. */
export function remainingWidth(screen: Screen, prefix: string): number {
  return Math.max(screen.width - Bun.stringWidth(prefix), MIN_TEXT_WIDTH);
}

/** Wraps plain `text` with a hanging indent: the first line follows `prefix`, and the others line up under it. */
export function wrapIndented(screen: Screen, prefix: string, text: string, style?: keyof typeof STYLES): string[] {
  const width = remainingWidth(screen, prefix);
  const lines = Bun.stringWidth(text) <= width ? [text] : Bun.wrapAnsi(text, width, { hard: true }).split("\n");
  const indent = " ".repeat(Bun.stringWidth(prefix));
  return lines.map((line, index) => (index === 0 ? prefix : indent) + (style ? paint(screen, style, line) : line));
}
