import { isIP } from "node:net";
import { invalidRequest } from "../../errors.ts";
import { parseHostTarget } from "./parse-target.ts";
import { approvedItem, policyExecutor } from "./policy-executor.ts";

function indicatorIds(host: string): string[] {
  if (host.includes("*")) return [];
  const bare = host.replace(/^\[|\]$/g, "");
  return [`ioc:${isIP(bare) ? "ip" : "domain"}:${bare}`];
}

export const denyHost = policyExecutor({
  kind: "deny_host",
  class: "customer_control_change",
  summary:
    "Add a host to the deny list. The target is a host name, *.domain, an IP address, or an indicator's ID (ioc:…)",
  parameters: {},
  draft({ target }, { loaded }) {
    const host = parseHostTarget(target, "deny");
    if (loaded.policy.deniedHosts?.some((denied) => denied.host === host)) {
      throw invalidRequest(`Cannot deny ${host}: it is denied already`);
    }
    return {
      target: host,
      summary: `Deny agents the host ${host}`,
      steps: [`Put ${host} on the deny list`, "Report an agent that contacts it from now on, even if it is trusted"],
      rollback: [`Take ${host} off the deny list`],
      warnings: [],
      entities: indicatorIds(host),
      items: [approvedItem("denied_hosts", host, {})],
    };
  },
});
