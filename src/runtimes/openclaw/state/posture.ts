/**
 * Reports two unsafe configurations for as long as they last: an exposed gateway without authentication, and a channel
 * that is open to any sender. Other checks are left to `openclaw security audit`.
 */
import type { Notice, RecordEvent } from "../../../contracts/mod.ts";
import { effectiveValue } from "./effective-value.ts";
import type { SecuritySettings, SettingValues } from "./security-settings.ts";
import { recordEvent, recordThread } from "./snapshot.ts";

const POSTURE = "posture";
/** Includes a variable that we cannot resolve, since we do not know that its value is exposed. */
const NOT_EXPOSED = /^(?:loopback$|localhost$|127\.|::1$|\$\{)/;

/** The key of the record that reported each current condition, by the part of the configuration that it concerns. */
export type OpenConditions = Record<string, string>;

interface Condition {
  scope: string;
  notice: Notice;
  /** The settings that cause it. */
  cause: string;
}

interface ConditionOrigin {
  identity: string;
  locator: string;
  /** Distinguishes this occurrence of a condition from earlier and later ones. */
  occurrence: unknown[];
}

/** Reports the conditions that are new, and resolves those that no longer hold. */
export function postureEvents(
  { values, scopes }: SecuritySettings,
  before: OpenConditions,
  { identity, locator, occurrence }: ConditionOrigin,
): { open: OpenConditions; events: RecordEvent[] } {
  const conditions = [...gatewayConditions(values), ...scopes.flatMap((scope) => channelConditions(values, scope))];
  // Use the current time, because the condition holds now and `--since` must not hide it for being old.
  const common = { time: Date.now(), locator, tool: POSTURE };
  const scopeThread = (scope: string): RecordEvent["session"] => recordThread(`${POSTURE} ${scope}`, identity);
  const open: OpenConditions = {};
  const events: RecordEvent[] = [];
  for (const { scope, notice, cause } of conditions) {
    const actions = [{ type: "notice", notice, target: scope.replace(/^channels\./, ""), value: cause } as const];
    const raised = recordEvent(scopeThread(scope), occurrence, { ...common, text: `${scope} has ${cause}`, actions });
    open[scope] = before[scope] ?? raised.key;
    if (before[scope] === undefined) events.push(raised);
  }
  for (const [scope, mends] of Object.entries(before)) {
    if (scope in open) continue;
    events.push(recordEvent(scopeThread(scope), [mends], { ...common, text: `${scope} is fixed`, actions: [], mends }));
  }
  return { open, events };
}

/**
 * Authentication is off only if the mode says so. With no mode, OpenClaw needs a token, which may be in its
 * environment.
 */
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
  // An account that only inherits these settings is covered by its channel's condition.
  if (!scope.startsWith("channels.") || !(policyName in values || sendersName in values)) return [];
  const policy = effectiveValue(values, policyName);
  const senders = effectiveValue(values, sendersName);
  const hasWildcard = senders === "*" || senders.includes('"*"');
  const isOpen = hasWildcard ? policy !== "disabled" : policy === "open" && senders === "[]";
  const cause = `dmPolicy ${policy}${hasWildcard ? " and * in allowFrom" : ""}`;
  return isOpen ? [{ scope, notice: "open-to-any-sender", cause }] : [];
}
