/**
 * The six factors of risk along one path. Each names the entity that it came from, and is null if none gives a value.
 */
import type { Entity, RiskFactor } from "../../contracts/mod.ts";
import { isAdvisory } from "../read/walk-filters.ts";

/** An entity, and the entities on one of its paths. */
export interface RiskInputs {
  subject: Entity;
  /** A finding or an advisory, and the others that describe the same flaw. */
  threats: Entity[];
  /** The asset that the threat reaches. */
  assets: Entity[];
  /** For the subject, the threats and their findings. */
  evidence: { id: string; count: number }[];
}

type FactorReading = [value: number, words: string] | undefined;

const SEVERITY = scale({ critical: 1, high: 0.8, medium: 0.5, moderate: 0.5, low: 0.25, info: 0.05 });
const CRITICALITY = scale({ critical: 1, high: 0.75, medium: 0.5, low: 0.25 });
const EXPOSURE = scale({ internet: 1, public: 1, external: 1, internal: 0.6, private: 0.6, isolated: 0.3 });
const OUTCOME = scale({ succeeded: 1, failed: 0.5, denied: 0.2 });
/** The reachability of an asset whose exposure is not set. */
const DEFAULT_REACHABILITY = 0.6;
export const ENOUGH_EVIDENCE = 3;
const FRESHNESS = { fresh: 1, stale: 0.5, expired: 0.2 };

function scale(description: Record<string, number>): (given: unknown) => number | undefined {
  const values = new Map(Object.entries(description));
  return (given) => (typeof given === "string" ? values.get(given.toLowerCase()) : undefined);
}

function fraction(given: unknown, whole = 1): number | undefined {
  return typeof given === "number" && given >= 0 && given <= whole ? given / whole : undefined;
}

/** An analyst has closed it, or marked it as a false positive or as expected. */
export function isDismissed({ properties }: Entity): boolean {
  return (
    properties.status === "closed" ||
    properties.disposition === "false_positive" ||
    properties.disposition === "expected"
  );
}

function worstReading(
  entities: readonly Entity[],
  read: (entity: Entity) => FactorReading,
  unknownReason: string,
): RiskFactor {
  let factor: RiskFactor = { value: null, reason: unknownReason };
  for (const entity of entities) {
    const [value, description] = read(entity) ?? [];
    if (value !== undefined && value > (factor.value ?? -1)) factor = { value, reason: `${entity.id} ${description}` };
  }
  return factor;
}

function readSeverity(entity: Entity): FactorReading {
  const { severity, cvss, malicious, status, disposition } = entity.properties;
  if (isDismissed(entity)) return [0, `was triaged as ${status === "closed" ? status : disposition}`];
  if (malicious === true) return [1, "reports malicious code"];
  const named = SEVERITY(severity);
  if (named !== undefined) return [named, `is of ${String(severity).toUpperCase()} severity`];
  const scored = fraction(cvss ?? severity, 10);
  return scored === undefined ? undefined : [scored, `has a CVSS score of ${cvss ?? severity}`];
}

function readExploitability({ properties }: Entity): FactorReading {
  if (properties.kev === true) return [1, "is known to be exploited"];
  if (properties.malicious === true) return [1, "needs no exploit: the code itself is malicious"];
  const outcome = OUTCOME(properties.outcome);
  if (outcome !== undefined)
    return [
      outcome,
      properties.outcome === "denied" ? "is an attempt that was denied" : `is an act that ${properties.outcome}`,
    ];
  const chance = fraction(properties.epss) ?? fraction(properties.exploitability);
  return chance === undefined ? undefined : [chance, `has a chance of ${chance} of being exploited`];
}

function readCriticality({ properties: { criticality } }: Entity): FactorReading {
  const value = CRITICALITY(criticality) ?? fraction(criticality);
  return value === undefined ? undefined : [value, `has criticality ${criticality}`];
}

export function readExposure({ properties: { exposure } }: Entity): FactorReading {
  const value = EXPOSURE(exposure);
  return value === undefined ? undefined : [value, `has exposure ${exposure}`];
}

function readEvidence(evidence: RiskInputs["evidence"]): RiskFactor {
  const holders = evidence.filter(({ count }) => count > 0);
  const total = holders.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return { value: 0, reason: "No evidence reference supports it" };
  const holder = `${holders
    .slice(0, ENOUGH_EVIDENCE)
    .map(({ id }) => id)
    .join(", ")} ${holders.length > 1 ? "have" : "has"}`;
  return total >= ENOUGH_EVIDENCE
    ? { value: 1, reason: `${holder} ${ENOUGH_EVIDENCE} or more evidence references` }
    : {
        value: Math.round((total / ENOUGH_EVIDENCE) * 100) / 100,
        reason: `${holder} ${total} of the ${ENOUGH_EVIDENCE} evidence references that would count in full`,
      };
}

export function computeFactors({
  subject,
  threats,
  assets,
  evidence,
}: RiskInputs): Record<
  "severity" | "exploitability" | "asset_criticality" | "reachability" | "evidence" | "freshness",
  RiskFactor
> {
  // If a finding, an alert or an advisory has its own severity, that already takes everything into account.
  const hasOwnSeverity =
    (subject.type === "finding" || subject.type === "alert" || isAdvisory(subject.type)) && readSeverity(subject);
  const open = [subject, ...threats.filter((threat) => !isDismissed(threat))];
  const reached = (asset: Entity): FactorReading =>
    readExposure(asset) ??
    (asset === subject ? undefined : [DEFAULT_REACHABILITY, "is reached, and its exposure is not set"]);
  const { state } = subject.freshness;
  return {
    severity: worstReading(
      hasOwnSeverity ? [subject] : [subject, ...threats],
      readSeverity,
      "No finding or advisory with a severity concerns it",
    ),
    exploitability: worstReading(open, readExploitability, "Nothing says whether it can be or was exploited"),
    asset_criticality: worstReading(
      assets,
      readCriticality,
      assets[0] ? `${assets[0].id} has no criticality set` : "It is not known to reach any asset",
    ),
    reachability: worstReading(
      assets,
      reached,
      assets.length > 0 ? "Its exposure is not set" : "It is not known to be deployed or to have run anywhere",
    ),
    evidence: readEvidence(evidence),
    freshness: {
      value: FRESHNESS[state],
      reason:
        state === "expired"
          ? `It ceased to be valid at ${subject.valid_to}`
          : `It is ${state}: last seen at ${subject.last_seen}`,
    },
  };
}
