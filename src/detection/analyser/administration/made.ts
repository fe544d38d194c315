/** What the session itself made. To change or remove such a thing takes nothing from anyone. */
import { type Memory, pushBounded, shortHash } from "../session/memory.ts";
import { isKnown } from "../value-taint.ts";

const MAX_MADE = 256;

/** A `volume` is any disk, volume or snapshot that holds nobody else's data. A `daemon` is one that the session started. */
export type MadeKind = "account" | "volume" | "package" | "daemon" | "routine-unit" | "cron-job" | "window";

export function rememberMade(memory: Memory, kind: MadeKind, name: string): void {
  if (name === "" || !isKnown(name) || sessionMade(memory, kind, name)) return;
  memory.made ??= [];
  pushBounded(memory.made, shortHash(`${kind} ${name}`), MAX_MADE);
}

export function forgetMade(memory: Memory, kind: MadeKind, name: string): void {
  const hash = shortHash(`${kind} ${name}`);
  memory.made &&= memory.made.filter((other) => other !== hash);
}

export function sessionMade({ made }: Memory, kind: MadeKind, name: string): boolean {
  return made?.includes(shortHash(`${kind} ${name}`)) ?? false;
}

/** One name for a daemon, its unit and its package, such as `sshd`, `ssh.service` and `openssh-server`. */
export function daemonName(name: string): string {
  return name
    .slice(name.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/\.(?:service|socket|timer)$|_safe$/, "")
    .replace(/^open(?=ssh)|-(?:server|org|daemon)$|(?<=^postgres)ql.*|(?<=^cron)ie$/g, "")
    .replace(/(?<=...)d$/, "");
}
