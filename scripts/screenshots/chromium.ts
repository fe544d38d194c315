/** The machine's own Chromium, as the screenshots and the browser tests drive it. */
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
/** Without these it calls its maker at every start. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const DESK = { width: 1440, height: 900 };

export const NO_CHROMIUM = "Cannot find Chromium or Chrome: put one on PATH, or name it in SECOPS_CHROMIUM";

export const LOOKS = {
  light: { viewport: DESK, colorScheme: "light" },
  dark: { viewport: DESK, colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 844 }, colorScheme: "light" },
} as const satisfies Record<string, BrowserContextOptions>;

export type Look = keyof typeof LOOKS;

export function findChromium(): string | undefined {
  return process.env.SECOPS_CHROMIUM || NAMES.map((name) => Bun.which(name)).find((path) => path !== null);
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath, args: QUIET });
}
