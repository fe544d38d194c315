/** What the `secrets` commands print, and a scan's line about them. */
import type { SecretStream, SecretTotals } from "../../../app/secrets.ts";
import { counted, visible } from "../../../base/mod.ts";
import type {
  ExposedSecret,
  Outcome,
  SecretChange,
  SecretDestination,
  SecretDetail,
  SecretSighting,
} from "../../../contracts/mod.ts";
import type { LiveRun } from "../../../scan/mod.ts";
import { jsonList, type Result } from "../result.ts";
import { clip, pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { MORE_ROWS } from "./limited-list.ts";
import { SHORT_ID_WIDTH, section, suggestions, titleOfSession, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatMinute, formatTimeRange, formatTimestamp } from "./times.ts";

const LISTED_ITEMS = 3;
const LISTED_SIGHTINGS = 20;
const ORIGIN_WIDTH = 100;
const OUTCOME_WORDS: Record<Outcome, string> = {
  succeeded: "succeeded",
  failed: "the call failed",
  denied: "blocked",
  unknown: "no result recorded",
};

/** Undefined if the scan opened none. */
export function describeExposed({ new: fresh, reopened, open }: LiveRun["secrets"]): string | undefined {
  const news = [
    fresh > 0 && `${counted(fresh, "new secret was", "new secrets were")} exposed`,
    reopened > 0 &&
      `${counted(reopened, "secret that was marked rotated was", "secrets that were marked rotated were")} seen again`,
  ].filter(Boolean);
  const total = open > fresh + reopened ? ` ${open} are open in all.` : "";
  return news.length > 0 ? `${news.join(", and ")}.${total}` : undefined;
}

function describeDestination({ destination, outcome, file }: SecretDestination): string {
  return `${destination} (${file ? `in ${file}, ` : ""}${OUTCOME_WORDS[outcome]})`;
}

/** One item a line, under one label. */
function detail(screen: Screen, name: string, items: string[], max = Infinity): string[] {
  const shown = items.length > max + 1 ? [...items.slice(0, max), `and ${items.length - max} more`] : items;
  return shown.flatMap((item, index) =>
    wrapIndented(screen, `  ${pad(paint(screen, "dim", index === 0 ? name : ""), 10)}`, visible(item)),
  );
}

function card(secret: ExposedSecret, screen: Screen, max?: number): string[] {
  const { id, title, name, state, reopened, sources, runtimes, session_count: sessions } = secret;
  const status = paint(screen, state === "open" ? "warning" : "dim", reopened ? "open again" : state);
  const origins = secret.origins.map((origin) => clip(visible(origin), max ? ORIGIN_WIDTH : Infinity));
  const times = `${counted(secret.times_seen, "time")} in ${counted(sessions, "session")} of ${runtimes.join(", ")}`;
  return [
    `${paint(screen, "bold", id)}  ${status}  ${visible(name ? `${title} (${name})` : title)}`,
    ...detail(screen, "Seen", [`${times}, last on ${formatMinute(secret.last_seen)} UTC`]),
    ...detail(screen, "Sources", [sources.join(", ")]),
    ...detail(screen, "From", origins, max),
    ...detail(screen, "Provider", [secret.providers.join(", ")]),
    ...detail(screen, "Sent to", secret.sent_to.map(describeDestination), max),
  ];
}

function describeCounts({ counts, sessions_read }: SecretTotals, isEmpty: boolean): string {
  const states = Object.entries(counts).flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []));
  const searched = `the prompts, attachments, arguments and results that ${counted(sessions_read, "session")} recorded`;
  if (states.length === 0)
    return sessions_read === 0 ? "No secrets to show." : `No secret was recognised in ${searched}.`;
  return `${isEmpty ? "None is in that state. " : ""}In all: ${states.join(", ")}.`;
}

export function secretListResult({ secrets, ...list }: SecretStream, options: ViewOptions): Result {
  const { screen, verbose } = options;
  function* view(): Generator<string> {
    // Open ones come first.
    let first: ExposedSecret | undefined;
    for (const secret of secrets) {
      first ??= secret;
      yield* [...card(secret, screen, verbose ? undefined : LISTED_ITEMS), ""];
    }
    yield* wrapIndented(screen, "", [describeCounts(list, !first), ...list.not_checked].join(" "));
    const next = first?.state === "open" ? [["secrets", "show", first.id]] : list.sessions_read === 0 ? [["live"]] : [];
    yield* suggestions(options, next);
  }
  return { value: jsonList("secrets", secrets, list), view, hint: () => list.truncated && MORE_ROWS };
}

function sightingCells({ time, runtime, session, source, origin, sent_to, outcome }: SecretSighting): string[] {
  const sent = sent_to.length > 0 ? `to ${sent_to.join(", ")} (${OUTCOME_WORDS[outcome ?? "unknown"]}): ` : "";
  return [formatTimestamp(time), runtime, session?.slice(0, SHORT_ID_WIDTH) ?? "-", source, sent + (origin ?? "")];
}

/** The title of each session in these sightings, which have room only for its ID. */
function sessionLines(sightings: SecretSighting[], options: ViewOptions): string[] {
  const rows = [...new Map(sightings.map((each) => [each.session, each])).values()].flatMap((each) => {
    const title = titleOfSession(each, options);
    return title ? [[each.session?.slice(0, SHORT_ID_WIDTH) ?? "", each.runtime, title]] : [];
  });
  return rows.length > 0 ? tableLines(options.screen, ["SESSION", "RUNTIME", "ABOUT"], rows) : [];
}

export function secretResult(secret: SecretDetail, options: ViewOptions): Result {
  const { screen, verbose } = options;
  const { id, state, sessions, history } = secret;
  function view(): string[] {
    const sightings = verbose ? secret.sightings : secret.sightings.slice(0, LISTED_SIGHTINGS);
    const more = secret.times_seen > sightings.length ? ` (the latest ${sightings.length})` : "";
    const table = tableLines(
      screen,
      ["TIME", "RUNTIME", "SESSION", "SOURCE", "FILE OR CALL"],
      sightings.map(sightingCells),
    );
    const changes = history.map(({ time, actor, from, to }) =>
      visible(`  ${formatMinute(time)}  ${actor}: ${from} → ${to}`),
    );
    const next = sessions.slice(0, 1).map((session) => ["sessions", "show", session]);
    return [
      ...card(secret, screen),
      ...detail(screen, "Exposed", [formatTimeRange(secret.first_seen, secret.last_seen)]),
      ...section(screen, "How to revoke it", wrapIndented(screen, "  ", secret.revoke)),
      ...section(screen, `Sightings${more}`, table),
      ...section(screen, "Their sessions", sessionLines(sightings, options)),
      ...section(screen, "History", changes),
      ...suggestions(options, state === "open" ? [["secrets", "set-state", id, "rotated"], ...next] : next),
    ];
  }
  return { value: secret, view };
}

export function secretChangeResult(change: SecretChange): Result {
  const { id, from, state } = change;
  return { value: change, view: () => [from === state ? `${id} is already ${state}.` : `${id}  ${from} → ${state}`] };
}
