/** Reads a host or a path as the policy spells it. */
import { isIP } from "node:net";
import { normaliseHost, normalisePath } from "../../../../detection/rules/mod.ts";
import { invalidRequest } from "../../errors.ts";

const MAX_LENGTH = 512;
const INDICATOR_PREFIX = /^ioc:(?:domain|host|ip):/i;

function checkLength(target: string): string {
  if (target.length > MAX_LENGTH) throw invalidRequest(`Cannot use a target of more than ${MAX_LENGTH} characters`);
  return target;
}

export function parseHostTarget(target: string, verb?: string): string {
  const typed = checkLength(target).replace(INDICATOR_PREFIX, "");
  // `finding:svc:…` would read as the host `finding` with a port.
  if (!isIP(typed) && /^[a-z_]+:[a-z]/i.test(typed) && !/^[^/]*@/.test(typed)) {
    throw invalidRequest(
      `"${target}" is not a host: expected a name, *.domain, an address, a URL or an ioc:domain: or ioc:ip: ID`,
    );
  }
  return normaliseHost(typed, invalidRequest, verb);
}

export function parsePathTarget(target: string): string {
  return normalisePath(checkLength(target), invalidRequest);
}
