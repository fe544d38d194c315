import { isatty } from "node:tty";
import type { Severity } from "../../../base/mod.ts";
import type { Environment } from "../../../base/settings/mod.ts";

const WIDEST = 120;
const NARROWEST_TEXT = 20;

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

/** Where a view will be read. */
export interface Screen {
  /** Infinite in a pipe or a file, where a line should stay whole for `grep`. */
  width: number;
  colour: boolean;
  /** Whether a line can be drawn over. */
  interactive: boolean;
}

export const PLAIN_SCREEN: Screen = { width: Infinity, colour: false, interactive: false };

export function screenOf(stream: "stdout" | "stderr", env: Environment): Screen {
  if (!isatty(stream === "stdout" ? 1 : 2)) return PLAIN_SCREEN;
  const interactive = env.TERM !== "dumb";
  return { width: Math.min(process[stream].columns || 80, WIDEST), colour: interactive && !env.NO_COLOR, interactive };
}

export function paint(screen: Screen, style: keyof typeof STYLES, text: string): string {
  return screen.colour && text !== "" ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** A severity in its colour, padded so that what follows lines up. */
export function badge(screen: Screen, severity: Severity): string {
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

/** The columns that are left after `lead`. */
export function room(screen: Screen, lead: string): number {
  return Math.max(screen.width - Bun.stringWidth(lead), NARROWEST_TEXT);
}

/** Plain `text` after `lead`, wrapped so that its further lines start under its first. */
export function hanging(screen: Screen, lead: string, text: string, style?: keyof typeof STYLES): string[] {
  const width = room(screen, lead);
  const lines = Bun.stringWidth(text) <= width ? [text] : Bun.wrapAnsi(text, width, { hard: true }).split("\n");
  const indent = " ".repeat(Bun.stringWidth(lead));
  return lines.map((line, index) => (index === 0 ? lead : indent) + (style ? paint(screen, style, line) : line));
}
