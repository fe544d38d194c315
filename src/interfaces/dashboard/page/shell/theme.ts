import { signal } from "../data/signal.ts";
import { recall, remember } from "./storage.ts";

export const THEMES = ["system", "light", "dark"] as const;
type Theme = (typeof THEMES)[number];

export const theme = signal<Theme>("system");

const DARK = "(prefers-color-scheme: dark)";

function apply(): void {
  const system = matchMedia(DARK).matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme.get() === "system" ? system : theme.get();
}

export function chooseTheme(chosen: Theme): void {
  theme.set(chosen);
  remember("localStorage", "theme", chosen);
  apply();
}

export function startTheme(): void {
  theme.set(THEMES.find((name) => name === recall("localStorage", "theme")) ?? "system");
  matchMedia(DARK).addEventListener("change", apply);
  apply();
}
