import type { Output } from "./output.ts";
import { paint, type Screen } from "./screen.ts";

const FRAME_MS = 80;
const LABEL_WIDTH = 12;
const MAX_BAR_WIDTH = 30;
const ERASE_LINE = "\r\x1b[2K";

export interface Progress {
  update(label: string, fraction: number): void;
  /** Takes the bar off the screen, until the next update. */
  clear(): void;
}

/** A one-line progress bar. It draws nothing unless the screen is a terminal. */
export function createProgress(output: Output, screen: Screen): Progress {
  const width = Math.max(4, Math.min(MAX_BAR_WIDTH, screen.width - LABEL_WIDTH - 7));
  let lastFrame: { label: string; at: number } | undefined;

  function draw(text: string): void {
    output.stream([ERASE_LINE, text]);
    output.flush();
  }

  return {
    update(label, fraction) {
      if (!screen.interactive || (lastFrame?.label === label && performance.now() - lastFrame.at < FRAME_MS)) return;
      lastFrame = { label, at: performance.now() };
      const clamped = Math.min(Math.max(fraction, 0), 1);
      const filled = Math.round(clamped * width);
      const bar = paint(screen, "command", "█".repeat(filled)) + paint(screen, "dim", "░".repeat(width - filled));
      draw(`${label.padEnd(LABEL_WIDTH)}${bar} ${String(Math.floor(clamped * 100)).padStart(3)}%`);
    },
    clear() {
      if (lastFrame) draw("");
      lastFrame = undefined;
    },
  };
}
