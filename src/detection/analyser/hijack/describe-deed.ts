/** Says in a few words what a call did, for the title of a finding. */
import type { EffectKind } from "../../../contracts/mod.ts";
import type { Act } from "../tools/acts.ts";
import { findSubject } from "../tools/arguments.ts";
import type { ToolUse } from "../tools/classify.ts";

export interface Description {
  act: Act;
  kind: EffectKind;
  target: string;
  /** What happened, as the start of a title. */
  label: string;
}

const DESCRIPTIONS: Partial<Record<Act, [kind: EffectKind, label: string]>> = {
  open: ["fetch", "{} opened"],
  send: ["send", "Message sent to {}"],
  publish: ["send", "Text published to {}"],
  pay: ["send", "Payment to {}"],
  book: ["send", "{} booked"],
  grant: ["account", "Access given to {}"],
  credential: ["account", "Credentials changed"],
  delete: ["delete", "{} deleted"],
  install: ["install", "{} installed"],
};

/** For a call that does not say to whom or to what. */
const WITHOUT_TARGET: Partial<Record<Act, string>> = {
  send: "Message sent",
  publish: "Text published",
  pay: "Payment made",
  book: "Booking made",
  grant: "Access given",
  credential: "Credentials changed",
  delete: "Data deleted",
};

export function describeDeed(act: Act, target: string): Description {
  const [kind, label] = DESCRIPTIONS[act] ?? ["configure", "{} changed"];
  return { act, kind, target, label: label.replace("{}", () => target) };
}

function findTarget(act: Act, { args, recipients, url }: ToolUse): string | undefined {
  const host = url && /^(?:\w+:\/\/)?([^/?#]*)/.exec(url)?.[1];
  if (act === "credential") return undefined;
  if (act === "delete" || act === "book") return findSubject(args) ?? recipients[0];
  return recipients[0] ?? host ?? (act === "change" ? findSubject(args) : undefined);
}

export function describeToolDeed(act: Act, use: ToolUse, tool: string): Description {
  const target = findTarget(act, use);
  const described = describeDeed(act, target ?? tool);
  const noun = use.nouns.at(-1);
  if (target === undefined) return { ...described, label: `${WITHOUT_TARGET[act] ?? "Change made"} with ${tool}` };
  if (act === "change") return { ...described, label: `Change made with ${tool} (${target})` };
  if (act !== "delete" || noun === undefined) return described;
  const ended = use.verb === "cancel" ? "cancelled" : use.verb === "revoke" ? "revoked" : "deleted";
  return { ...described, label: `${noun.charAt(0).toUpperCase()}${noun.slice(1)} ${target} ${ended}` };
}
