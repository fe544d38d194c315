/** Where packages come from, when that is not a well-known registry. */
import type { EffectClass, KnownEffect } from "../../contracts/mod.ts";
import { parseAddress } from "./hosts.ts";
import type { AnalysisState } from "./state.ts";

/** The classes of a URL that packages come from. A well-known registry has none. */
export function sourceClasses(state: AnalysisState, url: string, source: "from-url" | "from-registry"): EffectClass[] {
  const { class: hostClasses } = parseAddress(state, url.replace(/^git\+/, ""));
  if (hostClasses.includes("registry")) return [];
  return /^(?:git\+)?http:/.test(url) ? [source, ...hostClasses, "unencrypted"] : [source, ...hostClasses];
}

/** The effect of pointing a package manager at a registry from now on. */
export function registryEffect(state: AnalysisState, setting: string, url: string): KnownEffect {
  const label = parseAddress(state, url).host;
  return { kind: "configure", target: setting, class: sourceClasses(state, url, "from-registry"), label };
}
