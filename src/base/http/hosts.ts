import { codeOf, messageOf, ProblemError, SecopsError } from "../mod.ts";
import { isLoopbackName } from "./loopback.ts";

const HOST = /^([\w.-]+?|\[[\da-f:.]+\])\.?(?::\d{1,5})?$/;

/** A host as it is written in a URL, where an IPv6 address has brackets. */
function bracketed(host: string): string {
  return /^[^[]*:.*:/.test(host) ? `[${host}]` : host;
}

export function formatServerUrl(host: string, port: number | undefined): string {
  return `http://${bracketed(host)}:${port}`;
}

export function isLoopback(host: string): boolean {
  return isLoopbackName(parseHostName(bracketed(host)));
}

/**
 * Rejects a `Host` header that is neither loopback nor listed, which stops a web page from reaching us by DNS
 * rebinding.
 */
export function createHostCheck(hosts: string[]): (request: Request) => ProblemError | undefined {
  const unusable = hosts.find((host) => parseHostName(bracketed(host)) === "");
  if (unusable)
    throw new SecopsError(`Cannot answer to host "${unusable}": expected a name such as secops.example.com`);
  const allowed = new Set(hosts.map((host) => parseHostName(bracketed(host))));
  return (request) => {
    const name = parseHostName(request.headers.get("host") ?? "");
    if (isLoopbackName(name) || allowed.has(name)) return undefined;
    const message = "This server does not answer to that name. Add it to SECOPS_ALLOWED_HOSTS";
    return new ProblemError("malformed_payload", `Host: ${message}`, [{ path: "Host", message }]);
  };
}

export function cannotListen(host: string, port: number, cause: unknown): SecopsError {
  const inUse = codeOf(cause) === "EADDRINUSE";
  const reason = inUse ? "the port is in use, or the address is not this machine's" : messageOf(cause);
  return new SecopsError(`Cannot listen on ${bracketed(host)}:${port}: ${reason}. See --port and --host`, { cause });
}

function parseHostName(host: string): string {
  return HOST.exec(host.toLowerCase())?.[1] ?? "";
}
