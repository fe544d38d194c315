import { readStorage, writeStorage } from "../data/browser-storage.ts";
import { signal } from "../data/signal.ts";

export const THEMES = ["system", "light", "dark"] as const;
type Theme = (typeof THEMES)[number];

export const theme = signal<Theme>("system");

const PREFERS_DARK = "(prefers-color-scheme: dark)";

function applyTheme(): void {
  const system = matchMedia(PREFERS_DARK).matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme.get() === "system" ? system : theme.get();
}

export function chooseTheme(chosen: Theme): void {
  theme.set(chosen);
  writeStorage("localStorage", "theme", chosen);
  applyTheme();
}

export function startTheme(): void {
  theme.set(THEMES.find((name) => name === readStorage("localStorage", "theme")) ?? "system");
  matchMedia(PREFERS_DARK).addEventListener("change", applyTheme);
  applyTheme();
}
