/** Which relationships a walk follows from a node of each type. */
import {
  type EntityType,
  RELATIONSHIP_TYPES,
  RELATIONSHIPS,
  type RelationshipRule,
  type RelationshipType,
} from "../../contracts/mod.ts";
import type { Route } from "./walk.ts";

/** Follows the relationships that pass a test, where `far` is the end that the step would lead to. */
export function following(
  test: (type: RelationshipType, rule: RelationshipRule, far: "from" | "to") => boolean,
): Route["follow"] {
  const known = new Map<EntityType, ReturnType<Route["follow"]>>();
  const towards = (type: EntityType, far: "from" | "to"): RelationshipType[] =>
    RELATIONSHIP_TYPES.filter((name) => {
      const rule: RelationshipRule = RELATIONSHIPS[name];
      return rule[far === "to" ? "from" : "to"].includes(type) && test(name, rule, far);
    });
  return (type) => {
    const sides = known.get(type) ?? { out: towards(type, "to"), in: towards(type, "from") };
    known.set(type, sides);
    return sides;
  };
}

export const EVERYWHERE = following(() => true);
export const DOWNSTREAM = following((_, rule, far) => rule.downstream === far);
export const UPSTREAM = following((_, rule, far) => rule.downstream !== undefined && rule.downstream !== far);

/**
 * An advisory ends the first principal path, yet what it reaches is what its versions reach. So from one, the way
 * downstream starts by going back to them.
 */
const FROM_ADVISORY = following((name, rule, far) =>
  name === "VERSION_AFFECTED_BY_ADVISORY" || name === "ADVISORY_DESCRIBES_VULNERABILITY"
    ? far === "from"
    : rule.downstream === far,
);

export function except(follow: Route["follow"], barred: RelationshipType | undefined): Route["follow"] {
  if (barred === undefined) return follow;
  return (type) => {
    const sides = follow(type);
    return { out: sides.out.filter((name) => name !== barred), in: sides.in.filter((name) => name !== barred) };
  };
}

export function isAdvisory(type: EntityType): boolean {
  return type === "advisory" || type === "vulnerability";
}

export function downstreamOf(type: EntityType): Route["follow"] {
  return isAdvisory(type) ? FROM_ADVISORY : DOWNSTREAM;
}
