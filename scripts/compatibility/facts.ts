/** A release's observed behaviour, as lines of words grouped by subject, and the check that a later one keeps it. */

export type Words = readonly (string | number | boolean | null)[];
/** The words of each line, by its label. */
export type Lines = Record<string, Words>;

export class Facts {
  readonly subjects = new Map<string, Map<string, string[]>>();

  add(subject: string, lines: Lines): void {
    const known = this.subjects.getOrInsert(subject, new Map());
    for (const [label, words] of Object.entries(lines)) {
      if (known.has(label)) throw new Error(`Cannot record "${label}" of "${subject}" twice`);
      known.set(
        label,
        words.map((word) => String(word).replace(/\s+/g, "_")),
      );
    }
  }

  /** Subjects whose lines are the same share one block. */
  toString(): string {
    const bodyOf = (subject: string): string =>
      [...(this.subjects.get(subject) ?? [])]
        .map(([label, words]) => `  ${[`${label}:`, ...words].join(" ")}\n`)
        .join("");
    const blocks = Map.groupBy([...this.subjects.keys()].sort(), bodyOf);
    return [...blocks].map(([body, subjects]) => `${subjects.join("\n")}\n${body}`).join("\n");
  }

  static parse(text: string): Facts {
    const facts = new Facts();
    for (const block of text.trimEnd().split("\n\n")) {
      const rows = block.split("\n");
      const lines = rows.flatMap((row) => {
        const [, label, words] = /^ {2}(.+?):(?: (.*))?$/.exec(row) ?? [];
        return label === undefined ? [] : [[label, words?.split(" ") ?? []] as const];
      });
      for (const subject of rows.filter((row) => !row.startsWith(" "))) facts.add(subject, Object.fromEntries(lines));
    }
    return facts;
  }
}

/**
 * A sentence for each recorded line that `today` does not keep. A line is kept when all its words are still there.
 * Three kinds of label restrict a caller's input, and are kept when the restriction is no tighter:
 * `… requires` may lose words, `… allows` may gain words or go, and `… max` may rise or go.
 */
export function brokenFacts(recorded: Facts, today: Facts): string[] {
  return [...recorded.subjects].flatMap(([subject, lines]) => {
    const now = today.subjects.get(subject);
    if (!now) return [`${subject}: is gone`];
    return [...lines].flatMap(([label, words]) => {
      const change = changeOf(label, words, now.get(label));
      return change ? [`${subject}: ${label}: ${change}`] : [];
    });
  });
}

/** Which tests the built-in rules' exceptions happen to use is data. It changes whenever a rule does. */
const RULE_EXCEPTIONS = /^\$\.rules\[\]\.when(?:\[\])?\.unless/;

function changeOf(label: string, before: string[], now: string[] | undefined): string | undefined {
  if (RULE_EXCEPTIONS.test(label)) return undefined;
  const kind = label.split(" ").at(-1);
  if (!now) return kind === "requires" || kind === "allows" || kind === "max" ? undefined : "is gone";
  if (kind === "max") return Number(now[0]) >= Number(before[0]) ? undefined : `fell from ${before} to ${now}`;
  const gained = now.filter((word) => !before.includes(word));
  if (kind === "requires") return gained.length > 0 ? `gained ${gained.join(" ")}` : undefined;
  const lost = before.filter((word) => !now.some((other) => keeps(other, word)));
  if (lost.length === 0) return undefined;
  return `lost ${lost.join(" ")}${gained.length > 0 ? `, and gained ${gained.join(" ")}` : ""}`;
}

/** An optional key, written `key?:type`, may become required. A list that was empty, `key:list`, may have items. */
function keeps(now: string, before: string): boolean {
  return now === before.replace("?:", ":") || now === before || now.replace(/:\[.*\]$/, ":list") === before;
}
