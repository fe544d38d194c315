/** Namespaces, volume claims and releases in a cluster. */

import { recordAt, resolvePath } from "../../file-records.ts";
import { flagValue, flagValues, hasFlag, isSwitchedOn, type ParsedArgs, parseArgs } from "../../programs/args.ts";
import { findFact, rememberFact } from "../../session/facts.ts";
import type { Memory } from "../../session/memory.ts";
import { type OutputReader, watchOutput } from "../../session/watch-output.ts";
import type { Call } from "../../state.ts";
import { spend } from "../../work-budget.ts";
import { noteCreated, wasCreated } from "../created.ts";
import { analyseResourceOperation, destroyResource, resourceLossEffect } from "../resources.ts";
import { isDryRun, SCOPE_FLAGS, scopeHints } from "./flags.ts";

const VALUE_FLAGS = `${SCOPE_FLAGS} -n -f -k -l -o -s -c --filename --selector --output --timeout --grace-period --field-selector --container`;
const CONTEXT = "cluster context";
/** Kinds that other providers use for something that holds state, but a cluster does not. */
const STATELESS_KIND = /^(?:services?|secrets?|machines?)$/i;
const STATELESS_RELEASE = /ingress|nginx|traefik|metrics-server|exporter|dashboard|external-dns|autoscaler/;
const STATEFUL_REMOVED =
  /^(statefulset|persistentvolume(?:claim)?|namespace)(?:\.apps)?[/ ]"?([\w.-]{1,253})"? (?:pruned|deleted)$/m;
const MANIFEST_KIND = /^kind: *(\w+)\s+metadata:\s+name: *["']?([\w.-]+)/gm;

/** The words that say which cluster and namespace a command is for. */
function clusterHints(call: Call, args: ParsedArgs): string {
  const current = hasFlag(args, "--context --kube-context") ? undefined : findFact(call.scope.state.memory, CONTEXT);
  return `${scopeHints(args, "-n")} ${current?.value ?? ""}`;
}

/** The pod of a `kubectl exec`, which is remote unless the cluster is a developer's own. */
export function podName(call: Call): string {
  const args = parseArgs(call.args, VALUE_FLAGS);
  return `${args.operands[1] ?? ""} ${clusterHints(call, args)}`.replace(/\s+/g, " ").trim();
}

function namedObjects(call: Call, args: ParsedArgs): [kind: string, name?: string][] {
  const [, kinds = "", ...names] = args.operands;
  const manifests = flagValues(args, "-f --filename").map((file) =>
    file === "-" ? call.stdin : (recordAt(call.scope.state, resolvePath(call.scope, file))?.text ?? ""),
  );
  const listed = Array.from(manifests.join("\n").matchAll(MANIFEST_KIND), ([, kind = "", name]): [string, string?] => [
    kind,
    name,
  ]);
  if (kinds.includes("/")) return [kinds, ...names].map((each) => each.split("/") as [string, string?]);
  const given = names.length > 0 ? names : [undefined];
  const each = kinds.split(",");
  spend(call.scope.state, each.length * given.length);
  return [...listed, ...each.flatMap((kind) => given.map((name): [string, string?] => [kind, name]))];
}

function kubectl(call: Call): void {
  const args = parseArgs(call.args, VALUE_FLAGS);
  const [verb = "", second, third] = args.operands;
  if (verb === "config" && /^(?:current|use)-context$/.test(second ?? ""))
    watchOutput(call, { reader: "cluster-context", subject: third });
  if (
    !isDryRun(call.args) &&
    (verb === "apply" ? hasFlag(args, "--prune") : verb === "replace" && hasFlag(args, "--force"))
  ) {
    const effect = resourceLossEffect(call, { noun: "workload", hints: clusterHints(call, args) });
    watchOutput(call, { reader: "objects-removed", effect });
  }
  if (!/^(?:delete|create)$/.test(verb) || isDryRun(call.args)) return;
  if (verb === "delete" && wasCreated(call, flagValue(args, "-n --namespace") ?? "")) return;
  const hints = clusterHints(call, args);
  for (const [kind, name] of namedObjects(call, args)) {
    if (!STATELESS_KIND.test(kind))
      analyseResourceOperation(call, { verb, nouns: [kind.toLowerCase().split(".")[0] ?? ""], name, hints });
  }
  if (
    verb === "delete" &&
    (isSwitchedOn(args, "-A --all-namespaces") || second === "all") &&
    isSwitchedOn(args, "--all")
  )
    destroyResource(call, {
      noun: "cluster",
      label: `Every ${second === "all" ? "workload" : `one of the ${second}`}`,
      hints,
    });
}

function helm(call: Call): void {
  const args = parseArgs(call.args, VALUE_FLAGS);
  const [verb = "", ...names] = args.operands;
  if (isDryRun(call.args)) return;
  if (verb === "install") noteCreated(call, names[0] ?? "");
  if (!/^(?:uninstall|delete|del|un)$/.test(verb)) return;
  for (const name of names)
    destroyResource(call, {
      noun: "release",
      name,
      hints: clusterHints(call, args),
      isUsuallyScratch: STATELESS_RELEASE.test(name),
    });
}

export function currentContext(memory: Memory): string {
  return findFact(memory, CONTEXT)?.value ?? "";
}

export const readClusterContext: OutputReader = ({ memory, subject, output, outcome, callId, scrub }) => {
  const name = subject ?? /^[\w:/@.-]{1,200}$/m.exec(output)?.[0];
  if (name && outcome !== "failed") rememberFact(memory, CONTEXT, { value: scrub(name, 200), via: [callId] });
  return [];
};

/** A prune or a forced replacement says what it removed. */
export const readObjectsRemoved: OutputReader = ({ effect, output }) => {
  const [, kind, name] = STATEFUL_REMOVED.exec(output) ?? [];
  const label = `The ${kind} ${name}`;
  return effect && kind ? [{ ...effect, label, value: label }] : [];
};

export const KUBERNETES: Record<string, (call: Call) => void> = { "kubectl oc": kubectl, helm };
