import { and, eq, inArray } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { AdvisoryDetail, AdvisoryGroup } from "../../contracts/mod.ts";
import { packageId } from "./package-names.ts";

const { matchedAdvisories } = tables;

type MatchedVersion = AdvisoryDetail["matched_versions"][number];

/** Our package versions that any record of the group is confirmed to affect, each listed once. */
export function listMatchedVersions({ db }: Store, group: AdvisoryGroup): MatchedVersion[] {
  const { ecosystem, name, version, advisory, state } = matchedAdvisories;
  const rows = db
    .select()
    .from(matchedAdvisories)
    .where(and(inArray(advisory, group.ids), eq(state, "affected")))
    .orderBy(ecosystem, name, version, advisory)
    .all();
  const versions = new Map<string, MatchedVersion>();
  for (const row of rows) {
    const id = packageId(row);
    const { advisories = [], fixed = [] } = versions.get(id) ?? {};
    const notice: { fixed: string[] } = JSON.parse(row.notice);
    versions.set(id, {
      id,
      name: row.name,
      version: row.version,
      advisories: [...advisories, row.advisory],
      fixed: [...new Set([...fixed, ...notice.fixed])],
    });
  }
  return [...versions.values()];
}
