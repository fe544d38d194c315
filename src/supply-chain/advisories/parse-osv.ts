/** Checks an OSV record, and keeps what we use of it. */
import { fieldsOf, isFields, listOf, SecopsError } from "../../base/mod.ts";
import { cleanProse, listField, timeField } from "./fields.ts";
import { ADVISORY_LIMITS as LIMITS } from "./limits.ts";
import { type Affected, EVENT_KINDS, type RangeEvent, type VersionRange } from "./match-version.ts";
import { type AdvisoryPackage, lookupName, normaliseEcosystem, normalisePackage } from "./package-names.ts";
import { type Rating, rateAdvisory } from "./rating.ts";
import { VERSION_ORDERS } from "./versions/ecosystems.ts";

export interface AdvisoryBody {
  aliases: string[];
  /** OSV's `related` and `upstream`. These are other vulnerabilities, so they do not join the alias group. */
  related: string[];
  vectors: string[];
  references: string[];
  details: string | null;
}

/** Which of the body's lists were cut to their limit. */
type TruncatedLists = Partial<Record<`${"related" | "vectors" | "references"}_truncated`, true>>;

/** Its JSON is hashed to tell whether a record has changed, so the fields' names and order must stay as they are. */
export interface OsvRecord extends Omit<Rating, "vectors"> {
  key: string;
  id: string;
  modified: number;
  published: number | null;
  withdrawn: number | null;
  summary: string | null;
  packages: (AdvisoryPackage & { affected: Affected[] })[];
  body: AdvisoryBody;
}

export interface ParsedOsv {
  record: OsvRecord;
  truncated: TruncatedLists;
}

const ID = /^[A-Za-z\d][\w.:+-]{0,127}$/;
const LINK = /^https?:\/\/[!-~]{1,500}$/;

export function parseAdvisoryId(value: unknown): string | undefined {
  return typeof value === "string" && ID.test(value.trim()) ? value.trim() : undefined;
}

function distinctIds(values: unknown[]): string[] {
  return [...new Set(values.flatMap((value) => parseAdvisoryId(value) ?? []))];
}

/** Throws a `SecopsError` that names the invalid field. */
export function parseOsv(value: unknown): ParsedOsv {
  if (!isFields(value)) throw new SecopsError("not an OSV record: expected a JSON object");
  if (value.id === undefined) throw new SecopsError("not an OSV record: it has no id");
  const id = parseAdvisoryId(value.id);
  if (!id) throw new SecopsError("id is not a name of up to 128 letters, digits and . : _ + -");
  const modified = timeField(value.modified, "modified");
  if (modified === null) throw new SecopsError("modified is missing");
  if (Object.keys(value).length === 2) {
    throw new SecopsError("it has only id and modified, as in a response from querybatch. Import the whole record");
  }
  const key = id.toUpperCase();
  const aliases = distinctIds(listField(value.aliases, "aliases", LIMITS.aliases));
  const packages = parseAffected(listField(value.affected, "affected", LIMITS.affected));
  const { vectors, ...rating } = rateAdvisory(key, value);
  const details = cleanProse(value.details, LIMITS.detailsLength);
  const related = distinctIds([...listOf(value.related), ...listOf(value.upstream)]);
  const links = listOf(value.references)
    .map((reference) => fieldsOf(reference).url)
    .filter((url) => typeof url === "string" && LINK.test(url));
  const truncated: TruncatedLists = {};
  if (related.length > LIMITS.related) truncated.related_truncated = true;
  if (vectors.length > LIMITS.vectors) truncated.vectors_truncated = true;
  if (links.length > LIMITS.references) truncated.references_truncated = true;
  const record: OsvRecord = {
    key,
    id,
    modified,
    published: timeField(value.published, "published"),
    withdrawn: timeField(value.withdrawn, "withdrawn"),
    // PyPA's records often have details and no summary.
    summary:
      cleanProse(value.summary, LIMITS.summaryLength) ?? cleanProse(details?.split(/[\r\n]/)[0], LIMITS.summaryLength),
    ...rating,
    packages,
    body: {
      aliases,
      related: related.slice(0, LIMITS.related),
      vectors: vectors.slice(0, LIMITS.vectors),
      references: links.slice(0, LIMITS.references).flatMap((url) => cleanProse(url, 600) ?? []),
      details,
    },
  };
  return { record, truncated };
}

function parseAffected(entries: unknown[]): OsvRecord["packages"] {
  const packages = new Map<string, OsvRecord["packages"][number]>();
  for (const [index, entry] of entries.entries()) {
    const field = `affected[${index}]`;
    if (!isFields(entry)) throw new SecopsError(`${field} is not an object`);
    // An entry may name only commits, and no package.
    if (entry.package === undefined || entry.package === null) continue;
    const { ecosystem, name } = fieldsOf(entry.package);
    if (typeof ecosystem !== "string" || typeof name !== "string" || !ecosystem || !name) {
      throw new SecopsError(`${field}.package needs an ecosystem and a name`);
    }
    const named = normalisePackage(ecosystem, name);
    // A name that is not valid in an ID cannot be in any inventory, so it is skipped. It is an error only if it is the
    // record's one package, in an ecosystem that we know.
    if (!named && entries.length === 1 && VERSION_ORDERS.has(normaliseEcosystem(ecosystem))) {
      throw new SecopsError(`${field}.package.name is not a valid package name`);
    }
    if (!named) continue;
    const release = ecosystem.includes(":") && cleanProse(ecosystem.slice(ecosystem.indexOf(":") + 1), 64);
    const key = `${named.ecosystem}:${lookupName(named)}`;
    if (!packages.has(key)) packages.set(key, { ...named, affected: [] });
    packages.get(key)?.affected.push({
      ...(release && { release }),
      versions: listField(entry.versions, `${field}.versions`, LIMITS.versions).map((version, at) =>
        parseVersion(version, `${field}.versions[${at}]`),
      ),
      ranges: listField(entry.ranges, `${field}.ranges`, LIMITS.events).flatMap(
        (range, at) => parseRange(range, `${field}.ranges[${at}]`) ?? [],
      ),
    });
  }
  return [...packages.values()];
}

function parseVersion(value: unknown, field: string): string {
  if (typeof value === "string" && value.length <= LIMITS.versionLength) return value.trim();
  throw new SecopsError(`${field} is not a version: expected text of up to ${LIMITS.versionLength} characters`);
}

function parseRange(value: unknown, field: string): VersionRange | undefined {
  const range = fieldsOf(value);
  const type = typeof range.type === "string" ? range.type.trim().toUpperCase() : "";
  if (type === "GIT") return undefined;
  if (type !== "SEMVER" && type !== "ECOSYSTEM") throw new SecopsError(`${field}.type is not SEMVER, ECOSYSTEM or GIT`);
  const events = listField(range.events, `${field}.events`, LIMITS.events).flatMap((item, at) => {
    const event = fieldsOf(item);
    const kinds = EVENT_KINDS.filter((kind) => event[kind] !== undefined && event[kind] !== null);
    if (kinds.length === 0) throw new SecopsError(`${field}.events[${at}] has none of ${EVENT_KINDS.join(", ")}`);
    return kinds.map((kind): RangeEvent => [kind, parseVersion(event[kind], `${field}.events[${at}].${kind}`)]);
  });
  if (!events.some(([kind]) => kind === "introduced")) throw new SecopsError(`${field} has no introduced event`);
  return { type, events };
}
