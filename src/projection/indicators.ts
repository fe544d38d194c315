import { isIP } from "node:net";
import { type Effect, INDICATOR_DOMAIN } from "../contracts/mod.ts";

export interface Indicator {
  id: string;
  host: string;
}

/** The public hosts that an effect reaches, or that its data came from. */
export function findIndicators(effect: Effect): Indicator[] {
  const own = { class: effect.class ?? [], target: findHost(effect) };
  return [own, ...(effect.carries ?? [])].flatMap(({ class: classes, target }) => {
    // A host name that was used to smuggle data may hold a secret, in a form that the redactor does not recognise.
    if (!classes.includes("public") || classes.includes("data-in-name")) return [];
    const host = target.replace(/^\[(.*)\]$/, "$1");
    if (isIP(host)) return [{ id: `ioc:ip:${host}`, host }];
    // A host that is partly unknown or redacted is not well formed.
    return INDICATOR_DOMAIN.test(host) ? [{ id: `ioc:domain:${host}`, host }] : [];
  });
}

function findHost({ kind, target, label = "", class: classes }: Effect): string {
  if (kind === "fetch" || kind === "send") return target;
  return (kind === "install" || kind === "configure") && !classes?.includes("look-alike") ? label : "";
}
