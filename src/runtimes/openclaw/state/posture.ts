/** The two conditions that are a finding for as long as they hold. The rest is for `openclaw security audit`. */
import type { Notice, RecordEvent } from "../../../contracts/mod.ts";
import { effectiveValue } from "./effective-value.ts";
import type { SecuritySettings, SettingValues } from "./security-settings.ts";
import { recordEvent, recordThread } from "./snapshot.ts";

const POSTURE = "posture";
/** A variable that we cannot resolve is not known to be exposed. */
const NOT_EXPOSED = /^(?:loopback$|localhost$|127\.|::1$|\$\{)/;

/** By the part of the configuration that it is about, the key of the record that raised each condition. */
export type OpenConditions = Record<string, string>;

interface Condition {
  scope: string;
  notice: Notice;
  /** The settings that make it so. */
  cause: string;
}

interface Origin {
  identity: string;
  locator: string;
  /** Tells this time that a condition arises from any other. */
  occasion: unknown[];
}

/** Raises the conditions that have begun to hold, and mends those that have ceased to. */
export function postureEvents(
  { values, scopes }: SecuritySettings,
  before: OpenConditions,
  { identity, locator, occasion }: Origin,
): { standing: OpenConditions; events: RecordEvent[] } {
  const conditions = [...gatewayConditions(values), ...scopes.flatMap((scope) => channelConditions(values, scope))];
  // It is the present that is reported, so `--since` must not hide a condition for being old.
  const common = { time: Date.now(), locator, tool: POSTURE };
  const scopeThread = (scope: string): RecordEvent["session"] => recordThread(`${POSTURE} ${scope}`, identity);
  const standing: OpenConditions = {};
  const events: RecordEvent[] = [];
  for (const { scope, notice, cause } of conditions) {
    const actions = [{ type: "notice", notice, target: scope.replace(/^channels\./, ""), value: cause } as const];
    const raised = recordEvent(scopeThread(scope), occasion, { ...common, text: `${scope} has ${cause}`, actions });
    standing[scope] = before[scope] ?? raised.key;
    if (before[scope] === undefined) events.push(raised);
  }
  for (const [scope, mends] of Object.entries(before)) {
    if (scope in standing) continue;
    events.push(
      recordEvent(scopeThread(scope), [mends], { ...common, text: `${scope} is mended`, actions: [], mends }),
    );
  }
  return { standing, events };
}

/** Only `none` switches authentication off. With no mode the runtime wants a token, which may be in its environment. */
function gatewayConditions(values: SettingValues): Condition[] {
  const bind = effectiveValue(values, "gateway.bind");
  const exposures = [
    ...(NOT_EXPOSED.test(bind) ? [] : [`bind ${bind}`]),
    ...(values["gateway.tailscale.mode"] === "funnel" ? ["tailscale.mode funnel"] : []),
  ];
  const mode = values["gateway.auth.mode"] ?? values["gateway.auth"];
  if (exposures.length === 0 || (mode !== "none" && mode !== "off")) return [];
  return [
    { scope: "gateway", notice: "gateway-unauthenticated", cause: `${exposures.join(", ")} and auth.mode ${mode}` },
  ];
}

function channelConditions(values: SettingValues, scope: string): Condition[] {
  const [policyName, sendersName] = [`${scope}.dmPolicy`, `${scope}.allowFrom`];
  // An account that only inherits is covered by its channel.
  if (!scope.startsWith("channels.") || !(policyName in values || sendersName in values)) return [];
  const policy = effectiveValue(values, policyName);
  const senders = effectiveValue(values, sendersName);
  const hasWildcard = senders === "*" || senders.includes('"*"');
  const isOpen = hasWildcard ? policy !== "disabled" : policy === "open" && senders === "[]";
  const cause = `dmPolicy ${policy}${hasWildcard ? " and * in allowFrom" : ""}`;
  return isOpen ? [{ scope, notice: "open-to-any-sender", cause }] : [];
}
