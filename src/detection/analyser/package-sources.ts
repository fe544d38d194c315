import type { Effect } from "../../contracts/mod.ts";
import { parseAddress } from "./hosts.ts";

/** The classes of a place that packages come from; none for a registry that everyone uses. */
export function sourceClasses(url: string, as: "url" | "registry"): string[] {
  const { class: classes } = parseAddress(url.replace(/^git\+/, ""));
  if (classes.includes("registry")) return [];
  return [`from-${as}`, ...classes, ...(/^(?:git\+)?http:/.test(url) ? ["unencrypted"] : [])];
}

/** The effect of pointing a package manager at a registry from now on. */
export function registryEffect(setting: string, url: string): Effect {
  return { kind: "configure", target: setting, class: sourceClasses(url, "registry"), label: parseAddress(url).host };
}
