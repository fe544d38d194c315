/** A common table `linked(key)`: the keys that `seeds` selects, and all that aliases lead to, either way. */
export function withAliasGroup(seeds: string, limit = -1): string {
  return `WITH RECURSIVE linked(key) AS (
    ${seeds}
    UNION SELECT alias FROM linked JOIN advisory_aliases ON advisory = linked.key
    UNION SELECT advisory FROM linked JOIN advisory_aliases ON alias = linked.key
    LIMIT ${limit})`;
}

export const CVE = /^CVE-\d{4}-\d{4,19}$/;
