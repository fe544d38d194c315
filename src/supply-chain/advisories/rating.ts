import type { Fields } from "../../base/mod.ts";
import { fieldsOf, findWord, listOf, SEVERITIES, type Severity } from "../../base/mod.ts";
import { cvss2Score, cvss3Score, scoreToSeverity } from "./cvss.ts";

export interface Rating {
  severity: Severity | null;
  cvss: number | null;
  malicious: boolean;
  /** The vectors of every CVSS version, including those that we cannot score. */
  vectors: string[];
}

const VECTOR = /^(?:CVSS|AV):[A-Z\d.:/]{1,250}$/;
const EMBEDDED_MALICIOUS_CODE = "CWE-506";
const SYNONYMS = new Map(Object.entries({ moderate: "medium", important: "high", negligible: "low" }));

function highestScore(vectors: string[], calculate: (vector: string) => number | undefined): number | undefined {
  const scores = vectors.flatMap((vector) => calculate(vector) ?? []);
  return scores.length > 0 ? Math.max(...scores) : undefined;
}

/**
 * Malware is critical. Otherwise the severity comes from a CVSS 3 score, else from the database's own rating, else from
 * a CVSS 2 score.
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
  const [v3, v2] = [highestScore(vectors, cvss3Score), highestScore(vectors, cvss2Score)];
  const malicious =
    key.startsWith("MAL-") || listOf(fieldsOf(record.database_specific).cwe_ids).includes(EMBEDDED_MALICIOUS_CODE);
  const severity =
    (v3 === undefined ? undefined : scoreToSeverity(v3)) ??
    SEVERITIES.find((level) => words.includes(level)) ??
    // Version 2 has no "critical".
    (v2 === undefined ? null : scoreToSeverity(Math.min(v2, 8.9)));
  return {
    severity: malicious ? "CRITICAL" : severity,
    cvss: v3 ?? v2 ?? null,
    malicious,
    vectors,
  };
}
