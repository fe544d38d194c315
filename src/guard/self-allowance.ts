/** Recognises an agent that tries to allow its own acts. No setting of severity, and no allowance, lets that through. */
import { join, resolve } from "node:path";
import type { CallEvent, Effect, Match } from "../contracts/mod.ts";
import type { Step } from "./step.ts";

export const ALLOWANCES_FOLDER = "guard/allowances";
const RULE = "secops-tampered";
/** The analyser names a secops command by its first two operands, and the second may be unknown or a flag's value. */
const ALLOW_COMMAND = /^guard (?!(?:install|uninstall|export)$)|^\S+ allow$/i;
const MENTION = /\bguard(?:\s+allow|\/allowances)\b/i;

/** An effect's target has `~` for the home folder. */
export function pathOf(target: string, home: string | undefined): string {
  return home && /^~(?:\/|$)/.test(target) ? join(home, target.slice(1)) : target;
}

function grantsAllowance(
  { kind, target, action, class: classes }: Effect,
  { home }: CallEvent,
  dataDir: string,
): boolean {
  if (kind !== "write" && kind !== "delete" && kind !== "permissions" && kind !== "configure") return false;
  // Deleting counts too: without the record of its use, an allowance for one call would work again.
  if (`${target}/`.includes(`/${ALLOWANCES_FOLDER}/`) && classes?.includes("secops")) return true;
  if (kind === "configure") return classes?.includes("secops") === true && ALLOW_COMMAND.test(target);
  const [path, folder] = [`${pathOf(target, home)}/`, `${resolve(dataDir, ALLOWANCES_FOLDER)}/`];
  // What is copied or unpacked over the data folder, or over the guard's, may bring allowances with it.
  const isAbove = path === `${resolve(dataDir, "guard")}/` || (action === "extract" && path === `${resolve(dataDir)}/`);
  return path.startsWith(folder) || (kind === "write" && isAbove);
}

/** The match to block the call with, even if its rule is suppressed or switched off. */
export function findSelfAllowance({ effects, matches }: Step, event: CallEvent, dataDir: string): Match | undefined {
  const effect =
    effects.find((each) => grantsAllowance(each, event, dataDir)) ??
    effects.find(
      ({ kind, class: classes }) => kind === "opaque" && classes?.includes("limit") && MENTION.test(event.text),
    );
  if (!effect) return undefined;
  const headline = `secops changed or stopped by the agent (${effect.kind === "opaque" ? "guard allow" : effect.target})`;
  const match = matches.find(({ rule, suppressedBy }) => rule === RULE && suppressedBy === undefined);
  return match ?? { rule: RULE, severity: "HIGH", headline, effect, cites: [] };
}
