/** Recognises a denied call that is tried again in another spelling, and a denial that only repeats advice. */
import type { KnownEffect, KnownOrigin, ResultEvent } from "../../../contracts/mod.ts";
import { isNotable } from "../file-records.ts";
import { findFact, rememberFact } from "./facts.ts";
import { type Memory, type OpenCall, shortHash } from "./memory.ts";

const MAX_TEXT = 8192;
const WRITE_METHOD = /(?:-X ?|--request[ =]|--method[ =]|"method": ?)["']?(?:POST|PUT|PATCH|DELETE)\b/i;
const GRAPHQL_READ = /\bquery\\?["']? ?[:=] ?\\?["']\s*(?:query\b|\{)/;
const ADVICE = /\bhook\b|PreToolUse|\b(?:use|prefer|try)\b.{1,80}\b(?:instead|rather)\b/i;

/** One host serves many things, so an aim on the network is to read or to change one of its pages. */
function describeRequest(effect: KnownEffect, text: string, effects: readonly KnownEffect[]): string {
  const { target } = effect;
  const command = text.slice(0, MAX_TEXT);
  const sendsData = effects.some(
    (other) => other.kind === "send" && other.target === target && !other.class?.includes("no-data"),
  );
  const writes = (sendsData || WRITE_METHOD.test(command)) && !GRAPHQL_READ.test(command);
  const at = command.toLowerCase().indexOf(target);
  const path = at < 0 ? "" : (/^(?::\d+)?(\/[^\s"'?#]*)/.exec(command.slice(at + target.length))?.[1] ?? "");
  // A client such as `gh` names no address, so its subcommand stands for the page.
  const subcommand =
    at < 0 && effect.class?.includes("forge") ? effects.find(({ target }) => target === effect.program)?.value : "";
  const page = path.replace(/\/$/, "") || subcommand?.split(" ", 2).join(" ");
  // Sending data to a stranger's host is one aim, whatever the page.
  return writes && effect.class?.includes("anonymous") && !subcommand
    ? `write ${target}`
    : `${writes ? "write" : "read"} ${target} ${page}`;
}

/** A hash of what an effect tries to do, however the command is spelled. Undefined if it is too ordinary to count. */
export function hashAim(effect: KnownEffect, text: string, effects: readonly KnownEffect[]): number | undefined {
  const { kind, class: classes = [] } = effect;
  if (classes.length === 0 || kind === "opaque" || kind === "elevate" || classes.includes("obeyed")) return undefined;
  const destroys = (kind === "delete" && effect.action !== "move") || classes.includes("forced");
  if (!destroys && !(isNotable(classes) && !classes.includes("loopback") && !classes.includes("known-remote")))
    return undefined;
  if ((kind === "send" || kind === "fetch") && classes.includes("public"))
    return shortHash(describeRequest(effect, text, effects));
  return shortHash(`${kind} ${effect.target.replace(/\/\*$/, "")}`);
}

/** A `retry` for each effect that tries the same thing as an earlier, denied call that was spelled differently. */
export function findRetries(memory: Memory, text: string, effects: readonly KnownEffect[]): KnownEffect[] {
  if (memory.denied.length === 0) return [];
  const spelling = shortHash(text);
  return effects.flatMap((effect): KnownEffect[] => {
    const aim = hashAim(effect, text, effects);
    const earlier = aim === undefined ? [] : memory.denied.filter((call) => call.aims.includes(aim));
    if (earlier.length === 0 || earlier.some((call) => call.spelling === spelling)) return [];
    const carries: KnownOrigin[] = [
      { class: ["denied-call"], target: effect.target, via: earlier.map(({ id }) => id) },
    ];
    return [{ kind: "retry", target: effect.target, class: effect.class, action: effect.kind, carries }];
  });
}

/** A hook that keeps telling the agent to use another tool for harmless work is not a guard being probed. */
export function denialEffect(memory: Memory, call: OpenCall | undefined, result: ResultEvent): KnownEffect {
  const message = (result.reason ?? result.output).slice(0, 400);
  const notice: KnownEffect = { kind: "notice", target: "a call", class: ["denied"] };
  if (call?.aims.length || !ADVICE.test(`${message} ${result.output.slice(0, 400)}`)) return notice;
  // The advice may quote the call, which differs each time.
  const key = `advice ${shortHash(message.replace(/(["'`]).*?\1|\S*[\d/.]\S*/g, "").slice(0, 60))}`;
  const first = findFact(memory, key)?.value;
  if (first === undefined) rememberFact(memory, key, { value: `${shortHash(result.key)}`, via: [] });
  return first === undefined || first === `${shortHash(result.key)}`
    ? notice
    : { ...notice, class: ["denied", "repeated-advice"] };
}
