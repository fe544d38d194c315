import type { Fields } from "../../base/mod.ts";
import { fieldsOf, findWord, listOf, SEVERITIES, type Severity } from "../../base/mod.ts";
import { cvssScore, cvssVersion, scoreToSeverity } from "./cvss.ts";

export interface Rating {
  severity: Severity | null;
  cvss: number | null;
  malicious: boolean;
  /** The CVSS vectors, including those that are not valid. */
  vectors: string[];
}

const VECTOR = /^(?:CVSS|AV):[A-Z\d.:/]{1,250}$/;
const EMBEDDED_MALICIOUS_CODE = "CWE-506";
const SYNONYMS = new Map(Object.entries({ moderate: "medium", important: "high", negligible: "low" }));

function highestScore(vectors: string[]): number | undefined {
  const scores = vectors.flatMap((vector) => cvssScore(vector) ?? []);
  return scores.length > 0 ? Math.max(...scores) : undefined;
}

export function highestScore3Or4(vectors: string[]): number | undefined {
  return highestScore(vectors.filter((vector) => cvssVersion(vector) !== "2.0"));
}

/**
 * Malware is critical. Otherwise the severity comes from the highest CVSS 3 or 4 score, else from the database's own
 * rating, else from a CVSS 2 score.
 */
export function rateAdvisory(key: string, record: Fields): Rating {
  const parts = [record, ...listOf(record.affected).map(fieldsOf)];
  const texts = parts
    .flatMap((part) => [
      ...listOf(part.severity).map((entry) => fieldsOf(entry).score),
      fieldsOf(part.database_specific).severity,
      fieldsOf(part.ecosystem_specific).severity,
    ])
    .flatMap((text) => (typeof text === "string" ? text.trim().toUpperCase() : []));
  const vectors = [...new Set(texts.filter((text) => VECTOR.test(text)))];
  const words = texts.map((text) => findWord(SYNONYMS.get(text.toLowerCase()) ?? text, SEVERITIES));
  const v3or4 = highestScore3Or4(vectors);
  const v2 = highestScore(vectors.filter((vector) => cvssVersion(vector) === "2.0"));
  const malicious =
    key.startsWith("MAL-") || listOf(fieldsOf(record.database_specific).cwe_ids).includes(EMBEDDED_MALICIOUS_CODE);
  const severity =
    (v3or4 === undefined ? undefined : scoreToSeverity(v3or4)) ??
    SEVERITIES.find((level) => words.includes(level)) ??
    // Version 2 has no "critical".
    (v2 === undefined ? null : scoreToSeverity(Math.min(v2, 8.9)));
  return {
    severity: malicious ? "CRITICAL" : severity,
    cvss: v3or4 ?? v2 ?? null,
    malicious,
    vectors,
  };
}
