/** Finds and launches the installed Chromium, for the screenshots and the browser tests. */
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";

const EXECUTABLE_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
/** Without these, Chromium contacts Google's servers every time it starts. */
const OFFLINE_ARGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const DESKTOP = { width: 1440, height: 900 };

export const NO_CHROMIUM = "Cannot find Chromium or Chrome: put one on PATH, or name it in SECOPS_CHROMIUM";

export const DISPLAYS = {
  light: { viewport: DESKTOP, colorScheme: "light" },
  dark: { viewport: DESKTOP, colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 844 }, colorScheme: "light" },
} as const satisfies Record<string, BrowserContextOptions>;

export type Display = keyof typeof DISPLAYS;

export function findChromium(): string | undefined {
  return process.env.SECOPS_CHROMIUM || EXECUTABLE_NAMES.map((name) => Bun.which(name)).find((path) => path !== null);
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath, args: OFFLINE_ARGS });
}
