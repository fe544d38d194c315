import type { WrittenGuardPolicy } from "../../../app/guard.ts";
import { counted } from "../../../base/mod.ts";
import type { GuardSettings } from "../../../guard/mod.ts";

const MODE_ACTIONS = { observe: "records but allows", ask: "asks for approval of", block: "blocks" } as const;

export function guardSettingsLine({ mode, severity, failClosed }: GuardSettings): string {
  const onFailure = `If the guard itself fails, the call is ${failClosed ? "blocked" : "allowed"}.`;
  return `Mode ${mode}: the guard ${MODE_ACTIONS[mode]} calls of severity ${severity} and above. ${onFailure}`;
}

export function guardPolicyLines({ path, rules, malicious_packages, settings }: WrittenGuardPolicy): string[] {
  return [
    `Wrote ${path}: ${counted(rules, "rule")}, ${counted(malicious_packages, "known-malicious package")}.`,
    guardSettingsLine(settings),
  ];
}
