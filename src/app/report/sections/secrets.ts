import { counted } from "../../../base/mod.ts";
import type { PeriodReport } from "../../../contracts/mod.ts";
import { nameProviders, SOURCE_LABELS } from "../../../findings/secrets/mod.ts";
import { type Cell, paragraph, type Section, type Span } from "../document.ts";
import { formatDate, formatList } from "../words.ts";
import { boundedTable, code } from "./parts.ts";
import { hasGap } from "./steps.ts";

const MAX_NAMED = 5;

type Secret = PeriodReport["secrets"]["items"][number];

function whoSawIt({ providers, sent_to }: Secret): Span[] {
  const seen = formatList(nameProviders(providers), MAX_NAMED);
  const reached = new Set(sent_to.flatMap(({ destination, outcome }) => (outcome === "denied" ? [] : destination)));
  const others = new Set(sent_to.map(({ destination }) => destination)).difference(reached);
  const [sent, stopped] = [formatList([...reached], MAX_NAMED), formatList([...others], MAX_NAMED)];
  return [
    seen || "No model",
    ...(sent ? ["; ", { label: `also sent to ${sent}`, tone: "critical" } as const] : []),
    stopped && `; stopped on its way to ${stopped}`,
  ];
}

function secretRow(secret: Secret): Cell[] {
  const { id, title, name, reopened, sources, origins, last_seen } = secret;
  const [origin] = origins;
  return [
    [title, ...(name ? [" ", code(name)] : []), reopened ? ", seen again after it was marked rotated" : ""],
    [`In ${formatList(sources.map((source) => SOURCE_LABELS[source]))}`, ...(origin ? [", from ", code(origin)] : [])],
    whoSawIt(secret),
    formatDate(last_seen),
    { code: id },
  ];
}

export function secretsSection(report: PeriodReport): Section {
  const { secrets, activity, since } = report;
  const { to_rotate, in_period, items } = secrets;
  const earlier = to_rotate - in_period.open;
  const none =
    activity.tool_calls === 0
      ? "None is known, but no tool call of this period was searched."
      : "No secret is known to need rotating.";
  const sentences = [
    to_rotate === 0
      ? none
      : `${counted(to_rotate, "credential")} reached a model or a transcript, and ${to_rotate === 1 ? "is" : "are"} not marked as rotated.`,
    hasGap(report, "unsearched_sessions", "partial_exports") &&
      "Some sessions were not searched in full, as the last section explains.",
    earlier > 0 && `${counted(earlier, "was", "were")} last seen before ${formatDate(since)}.`,
    in_period.rotated > 0 && `${counted(in_period.rotated, "other has", "others have")} been rotated.`,
    in_period.ignored > 0 && `${counted(in_period.ignored, "other is", "others are")} marked as ignored.`,
  ];
  const columns = ["Secret", "Exposed", "Seen by", "Last seen", "ID"];
  const blocks = [
    paragraph(sentences.filter(Boolean).join(" ")),
    ...boundedTable(
      { title: "To rotate", columns, rows: items.map(secretRow) },
      { total: to_rotate, all: "secrets list" },
    ),
  ];
  const advice = new Set(items.map(({ title, revoke }) => `${title}: ${revoke}`));
  if (advice.size > 0) blocks.push({ kind: "list", title: "How to revoke them", items: [...advice] });
  return { title: "Secrets to rotate", blocks };
}
