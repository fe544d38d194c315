/** The next step that fits an entity, as a kind of action and its target. Nothing is done without an approval. */
import { type Entity, type Risk, servicesOf } from "../../contracts/mod.ts";
import type { Context } from "../context.ts";
import { isSeenEcosystem } from "../hosted/names.ts";
import { keyOf } from "../ids.ts";
import type { Node } from "../read/nodes.ts";
import { following, isAdvisory } from "../read/routes.ts";
import { walk } from "../read/walk.ts";
import { isDismissed } from "./factors.ts";

type Step = [kind: string, target: string, summary: string, rollback: string];

interface Situation {
  root: Node;
  subject: Entity;
  upstream: Node[];
  threatened: boolean;
}

const WATCHABLE = /^pkg(?:ver)?:(?:npm|pypi):/;
const AGENT_EXTENSION = /^pkg(?:ver)?:(?:skill|plugin):/;
const HOST = /^ioc:(?:domain|host|ip):/;
/** Where the host is the attacker's end of it, and no bystander. */
const HOST_ATTACKS = ["exfiltration", "remote_code"];
/** Denying one of these would stop ordinary work. */
const SHARED_SERVICES = ["forge", "vendor", "registry", "chat"];
const TO_INDICATORS = following((type, _, far) => type === "FINDING_HAS_INDICATOR" && far === "to");

function denyHost(id: string): Step {
  return ["deny_host", id, `Deny agents the host ${keyOf(id)}`, "Remove the host from the deny list"];
}

function stopPackage(id: string): Step {
  if (AGENT_EXTENSION.test(id)) return ["quarantine", id, `Move ${id} out of the runtime's folders`, "Move it back"];
  return ["deny_package", id, `Deny further installs of ${id}`, "Remove it from the deny list"];
}

/** The one host behind a finding. Where there are several, choosing among them takes a person. */
async function culpritOf(context: Context, root: Node, { properties }: Entity): Promise<string | undefined> {
  if (![properties.attack_types].flat().some((type) => HOST_ATTACKS.includes(String(type)))) return undefined;
  const { nodes } = await walk(context, [root], {
    follow: TO_INDICATORS,
    depth: 1,
    validAt: context.now(),
    maxNodes: 50,
  });
  const isShared = (id: string): boolean => servicesOf(keyOf(id)).some((name) => SHARED_SERVICES.includes(name));
  const hosts = nodes.filter(({ id }) => HOST.test(id) && !isShared(id));
  return hosts.length === 1 ? hosts[0]?.id : undefined;
}

function isDeniable(id: string): boolean {
  return isSeenEcosystem(/^pkg(?:ver)?:([^:]+):/.exec(id)?.[1] ?? "");
}

function openCase(id: string, why: string): Step {
  return ["open_case", id, `Open a case for ${id}${why}`, "Dismiss the case; nothing else changes"];
}

async function stepFor(context: Context, { root, subject, upstream, threatened }: Situation): Promise<Step> {
  const { id, type, properties } = subject;
  const { disposition, outcome, package: named } = properties;
  const about = type === "finding" && typeof named === "string" ? named : id;
  // Only a rule's match of a call can be suppressed, and no standing condition.
  if (type === "finding" && (disposition === "false_positive" || disposition === "expected") && outcome && !named) {
    return ["suppress", id, `Suppress what raised ${id}, for a limited time`, "Remove the suppression"];
  }
  if (HOST.test(id)) return denyHost(id);
  if (!threatened || isDismissed(subject)) {
    if (!WATCHABLE.test(about)) return openCase(id, " only to look into it; nothing known calls for more");
    return ["watch", about, `Watch the releases of ${about}; nothing known calls for more`, "Stop watching it"];
  }
  if (isDeniable(about)) return stopPackage(about);
  if (isAdvisory(type) && upstream.some((node) => isDeniable(node.id))) {
    const summary = `Deny further installs of the known versions that ${id} affects`;
    return ["deny_package", id, summary, "Remove them from the deny list"];
  }
  const host = type === "finding" ? await culpritOf(context, root, subject) : undefined;
  return host ? denyHost(host) : openCase(id, ", with its findings");
}

export async function proposalFor(context: Context, situation: Situation): Promise<Risk["proposal"]> {
  const [kind, target, summary, rollback] = await stepFor(context, situation);
  return { kind, target, summary, rollback, reversible: true, requires_approval: true };
}
