import type { Check } from "../../contracts/mod.ts";

export type Command = { name: "check"; check: Check } | { name: "show"; id: string } | { name: "help" };

const MAX_MESSAGE_LENGTH = 200;
const HELP: Command = { name: "help" };
const KINDS = new Map<string, Check>([
  ["malware", "malware"],
  ["exfil", "exfil"],
  ["exfiltration", "exfil"],
  ["both", "both"],
  ["all", "both"],
]);

/** Parses a message typed on a phone. Case, punctuation, unusual spaces and invisible characters are ignored. */
export function parseCommand(message: string): Command {
  const text = message
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim()
    .toLowerCase();
  if (text.length > MAX_MESSAGE_LENGTH) return HELP;
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const digits = /^(?:show (?:finding )?(?:ocf ?)?|ocf ?)([0-9a-f]{1,16})$/.exec(words.join(" "))?.[1];
  if (digits) return { name: "show", id: `OCF-${digits.toUpperCase()}` };

  const [verb, ...rest] = words;
  const kinds = new Set(rest.filter((word) => word !== "for" && word !== "and").map((word) => KINDS.get(word)));
  if (verb !== "check" || kinds.has(undefined)) return HELP;
  const [only = "both"] = kinds.size === 1 ? kinds : [];
  return { name: "check", check: only };
}

/** The command in its canonical form. It holds no other text from the message, so it is safe to log. */
export function formatCommand(command: Command): string {
  if (command.name === "help") return "help";
  return command.name === "check" ? `check ${command.check}` : `show ${command.id}`;
}
