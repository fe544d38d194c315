/** Denying a host, and trusting a host or a path. */
import { isIP } from "node:net";
import { spellHost, spellPath } from "../../../detection/rules/mod.ts";
import { refuse } from "../refusal.ts";
import { approvedItem, policyExecutor } from "./edits.ts";

const MAX_LENGTH = 512;
const INDICATOR = /^ioc:(?:domain|host|ip):/i;

function bounded(target: string): string {
  if (target.length > MAX_LENGTH) throw refuse(`Cannot use a target of more than ${MAX_LENGTH} characters`);
  return target;
}

function hostOf(target: string, verb?: string): string {
  const typed = bounded(target).replace(INDICATOR, "");
  // `finding:svc:…` would read as the host `finding` with a port.
  if (!isIP(typed) && /^[a-z_]+:[a-z]/i.test(typed) && !/^[^/]*@/.test(typed)) {
    throw refuse(
      `"${target}" is not a host: expected a name, *.domain, an address, a URL or an ioc:domain: or ioc:ip: ID`,
    );
  }
  return spellHost(typed, refuse, verb);
}

function indicatorsOf(host: string): string[] {
  if (host.includes("*")) return [];
  const bare = host.replace(/^\[|\]$/g, "");
  return [`ioc:${isIP(bare) ? "ip" : "domain"}:${bare}`];
}

export const denyHost = policyExecutor({
  kind: "deny_host",
  class: "customer_control_change",
  summary: "Deny agents a host. The target is a name, *.domain, an address or an ioc: ID",
  parameters: {},
  draft({ target }, { loaded }) {
    const host = hostOf(target, "deny");
    if (loaded.policy.deniedHosts?.some((denied) => denied.host === host)) {
      throw refuse(`Cannot deny ${host}: it is denied already`);
    }
    return {
      target: host,
      summary: `Deny agents the host ${host}`,
      steps: [`Put ${host} on the deny list`, "Report an agent that contacts it from now on, even if it is trusted"],
      rollback: [`Take ${host} off the deny list`],
      warnings: [],
      entities: indicatorsOf(host),
      items: [approvedItem("denied_hosts", host, {})],
    };
  },
});

function truster(noun: "host" | "path", spell: (target: string) => string): ReturnType<typeof policyExecutor> {
  const part = `trusted_${noun}s` as const;
  return policyExecutor({
    kind: `trust_${noun}`,
    class: "scanner_change",
    summary: `Say that a ${noun} is yours. The target is written as in ${part}`,
    parameters: {},
    draft({ target }, { loaded }) {
      const name = spell(target);
      if (loaded.items.some((item) => item.part === part && item.name === name)) {
        throw refuse(`Cannot trust ${name}: it is trusted already`);
      }
      return {
        target: name,
        summary: `Trust the ${noun} ${name}`,
        steps: [`Add ${name} to the trusted ${noun}s, so that what agents do there is counted and not reported`],
        rollback: [`Take ${name} off the trusted ${noun}s; the next scan reports what it silenced`],
        warnings: [],
        entities: [],
        items: [approvedItem(part, name, {})],
      };
    },
  });
}

export const trustHost = truster("host", hostOf);
export const trustPath = truster("path", (target) => spellPath(bounded(target), refuse));
