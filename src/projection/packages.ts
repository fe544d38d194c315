import { parseId } from "../ontology/mod.ts";
import type { Package } from "../supply-chain/mod.ts";
import type { ClaimTimes, Records } from "./records.ts";

/** Many rows name the same package, so nothing in its claim but the times may depend on the row. */
export function addPackage({ entities, relationships }: Records, { id, version }: Package, times: ClaimTimes): void {
  entities.push({ id, type: "package", source_record_id: parseId(id).key, ...times });
  if (version === undefined) return;
  entities.push({ id: version, type: "package_version", source_record_id: parseId(version).key, ...times });
  relationships.push({ type: "PACKAGE_HAS_VERSION", from: id, to: version, ...times });
}

/** Like `addPackage`, from the ID of either a package or a version. */
export function addPackageId(records: Records, id: string, times: ClaimTimes): void {
  const isVersion = id.startsWith("pkgver:");
  const whole = isVersion ? `pkg:${id.slice("pkgver:".length, id.lastIndexOf("@"))}` : id;
  addPackage(records, { id: whole, version: isVersion ? id : undefined }, times);
}
