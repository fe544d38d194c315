/** The homes and projects that each runtime's settings were seen in, and whether permissions are off there. */
import { type Store, tables } from "../../../db/mod.ts";
import { visible } from "../../base/mod.ts";
import type { Effect } from "../../contracts/mod.ts";
import { CONFIGURATION_FORMATS, type ConfiguredMode } from "../../runtimes/mod.ts";
import { cleanLocator, cleanName } from "../clean.ts";
import { hashOf } from "./definition.ts";
import type { Reading } from "./read-settings.ts";
import { describeFile, type Records } from "./records.ts";

const { configuredPlaces } = tables;

export type PlaceRow = typeof configuredPlaces.$inferSelect;

interface Place {
  runtime: string;
  home: string;
  project?: string;
}

export function placeId({ runtime, home, project }: Place): string {
  return hashOf(runtime, cleanLocator(home), project && cleanLocator(project));
}

export function readPlaces({ db }: Store): Map<string, PlaceRow> {
  const rows = db.select().from(configuredPlaces).all();
  return new Map(rows.map((row) => [row.id, row]));
}

export function savePlace({ db }: Store, row: PlaceRow): void {
  db.insert(configuredPlaces).values(row).onConflictDoUpdate({ target: configuredPlaces.id, set: row }).run();
}

function listPlaces({ owners, projects, items, modes }: Reading): Map<string, Place> {
  const used = owners.flatMap((owner) => [
    owner,
    ...(projects[owner.runtime] ?? []).map((project) => ({ ...owner, project })),
  ]);
  return new Map([...used, ...items, ...modes].map((place) => [placeId(place), place]));
}

/** The runtime weighs its two modes together, since Codex's permissions rest on its sandbox. */
function findOffMode(runtime: string, modes: ConfiguredMode[]): ConfiguredMode | undefined {
  const last = (kind: ConfiguredMode["kind"]) => modes.findLast((mode) => mode.kind === kind);
  const set = [last("permission"), last("sandbox")].filter((mode) => mode !== undefined);
  const isOff = set[0] && CONFIGURATION_FORMATS.get(runtime)?.isOff(set[0].value, set[1]?.value);
  return (isOff ? set.find(({ off }) => off) : undefined) ?? last("exception");
}

function digestOf({ file, setting, value }: ConfiguredMode): string {
  return hashOf(cleanLocator(file), cleanName(setting), cleanName(value));
}

function recordOffMode(records: Records, row: PlaceRow, mode: ConfiguredMode): PlaceRow {
  const subject = { ...row, file: cleanLocator(mode.file), digest: digestOf(mode) };
  const value = visible(`${cleanName(mode.setting)} is ${cleanName(mode.value)}`);
  const item = describeFile(subject);
  const notice: Effect = { kind: "notice", target: subject.file, class: ["permissions-off"], value, item };
  return { ...subject, record: records.add(subject, `${value} in ${item}`, [notice]) };
}

/** Returns the rows to save. */
export function comparePlaces(known: Map<string, PlaceRow>, reading: Reading, records: Records): PlaceRow[] {
  const changed = new Map<string, PlaceRow>();
  for (const [id, { runtime, home, project }] of listPlaces(reading)) {
    const names = { runtime, home: cleanLocator(home), project: project === undefined ? null : cleanLocator(project) };
    if (!known.has(id)) changed.set(id, { id, ...names, file: null, digest: null, record: null });
  }
  const modes = Map.groupBy(reading.modes, placeId);
  // A session in the home folder has the user's settings for its project's.
  const reported = new Set<string>();
  for (const row of [...known.values(), ...changed.values()]) {
    const { id, runtime, file } = row;
    const mode = findOffMode(runtime, modes.get(id) ?? []);
    const key = `${runtime} ${mode?.file} ${mode?.setting}`;
    const hasEnded = file !== null && (mode && digestOf(mode)) !== row.digest && reading.isGone({ ...row, file });
    if (hasEnded) {
      const change = mode ? "Another setting replaced the one" : "Permissions are on again";
      records.mend({ ...row, file }, `${change} in ${describeFile({ ...row, file })}`);
      changed.set(id, { ...row, file: null, digest: null, record: null });
    }
    // OpenClaw's own reader reports every later change of its settings.
    const isReported = reported.has(key) || (runtime === "openclaw" && known.has(id) && !hasEnded);
    if (mode && (file === null || hasEnded) && !isReported) changed.set(id, recordOffMode(records, row, mode));
    reported.add(key);
  }
  return [...changed.values()];
}
