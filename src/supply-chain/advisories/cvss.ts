/** CVSS base scores. Temporal, threat and environmental metrics are ignored, since they vary with time and place. */
import type { Severity } from "../../base/mod.ts";

type Library = typeof import("ae-cvss-calculator");

const METRICS_3 = ["AV", "AC", "PR", "UI", "S", "C", "I", "A"];
const VERSIONS = {
  "2.0": { calculator: "Cvss2", metrics: ["AV", "AC", "Au", "C", "I", "A"] },
  "3.0": { calculator: "Cvss3P0", metrics: METRICS_3 },
  "3.1": { calculator: "Cvss3P1", metrics: METRICS_3 },
  "4.0": { calculator: "Cvss4P0", metrics: ["AV", "AC", "AT", "PR", "UI", "VC", "VI", "VA", "SC", "SI", "SA"] },
} as const;

type Version = keyof typeof VERSIONS;

/** By version and base vector. An export repeats a few vectors many times, and there are only so many valid ones. */
const scores = new Map<string, number>();

/** A vector of version 2 has no prefix. */
export function cvssVersion(vector: string): Version | undefined {
  const version = /^CVSS:([^/]*)/i.exec(vector)?.[1] ?? "2.0";
  return Object.hasOwn(VERSIONS, version) ? (version as Version) : undefined;
}

function calculate(version: Version, baseVector: string): number | undefined {
  // Required here, so that only a process that scores a vector loads it.
  const Calculator = (require("ae-cvss-calculator") as Library)[VERSIONS[version].calculator];
  try {
    const calculator = new Calculator(baseVector);
    // Version 4 would score an incomplete vector as 0.
    const score = calculator.isBaseFullyDefined() ? calculator.calculateScores().base : undefined;
    // Version 2 scores some vectors without impact as -0.
    return score === 0 ? 0 : score;
  } catch {
    // The library throws on a value that its metric does not have.
    return undefined;
  }
}

/** Undefined if the version is unknown, or if a base metric is missing or invalid. */
export function cvssScore(vector: string): number | undefined {
  const version = cvssVersion(vector);
  if (!version) return undefined;
  const parts = vector.toUpperCase().split("/");
  const values = new Map(parts.map((part) => part.split(":") as [string, string]));
  const baseVector = VERSIONS[version].metrics
    .map((metric) => `${metric}:${values.get(metric.toUpperCase()) || "X"}`)
    .join("/");
  const key = `${version}/${baseVector}`;
  const score = scores.get(key) ?? calculate(version, baseVector);
  if (score !== undefined) scores.set(key, score);
  return score;
}

export function scoreToSeverity(score: number): Severity {
  if (score >= 9) return "CRITICAL";
  if (score >= 7) return "HIGH";
  if (score >= 4) return "MEDIUM";
  return score > 0 ? "LOW" : "INFO";
}
