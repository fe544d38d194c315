/** Which relationships a walk follows from a node of each type. */
import {
  type EntityType,
  RELATIONSHIP_TYPES,
  RELATIONSHIPS,
  type RelationshipRule,
  type RelationshipType,
} from "../../contracts/mod.ts";
import type { WalkOptions } from "./walk.ts";

/** Follows the relationships that pass a test, where `far` is the end that the step would lead to. */
export function followWhere(
  test: (type: RelationshipType, rule: RelationshipRule, far: "from" | "to") => boolean,
): WalkOptions["follow"] {
  const cache = new Map<EntityType, ReturnType<WalkOptions["follow"]>>();
  const towards = (type: EntityType, far: "from" | "to"): RelationshipType[] =>
    RELATIONSHIP_TYPES.filter((name) => {
      const rule: RelationshipRule = RELATIONSHIPS[name];
      return rule[far === "to" ? "from" : "to"].includes(type) && test(name, rule, far);
    });
  return (type) => {
    const sides = cache.get(type) ?? { out: towards(type, "to"), in: towards(type, "from") };
    cache.set(type, sides);
    return sides;
  };
}

export const FOLLOW_ALL = followWhere(() => true);
export const DOWNSTREAM = followWhere((_, rule, far) => rule.downstream === far);
export const UPSTREAM = followWhere((_, rule, far) => rule.downstream !== undefined && rule.downstream !== far);

/**
 * An advisory is the end of the first principal path, but it affects whatever its versions reach. So a downstream walk
 * from an advisory first goes back to those versions.
 */
const FROM_ADVISORY = followWhere((name, rule, far) =>
  name === "VERSION_AFFECTED_BY_ADVISORY" || name === "ADVISORY_DESCRIBES_VULNERABILITY"
    ? far === "from"
    : rule.downstream === far,
);

export function isAdvisory(type: EntityType): boolean {
  return type === "advisory" || type === "vulnerability";
}

export function downstreamFilter(type: EntityType): WalkOptions["follow"] {
  return isAdvisory(type) ? FROM_ADVISORY : DOWNSTREAM;
}
