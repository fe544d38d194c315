/** Made-up advisories against made-up packages, in the feeds' real formats. */
import { formatTime } from "../../base/mod.ts";
import { importAdvisories } from "../../supply-chain/mod.ts";
import { type DemoMachine, daysAgo } from "./machine.ts";

export const MALICIOUS = { name: "@example/tint", version: "5.6.1", advisory: "MAL-DEMO-0001" };
export const VULNERABLE_SERVER = { name: "@example/mcp-postgres", version: "0.6.2" };
/** No real CVE has the year 0000. */
const EXPLOITED = "CVE-0000-0001";
const NOTICE = "This advisory is part of the demo. Neither it nor its package exists.";

function osvRecord(id: string, ageDays: number, summary: string, rest: object): object {
  const time = formatTime(daysAgo(ageDays));
  return { id, published: time, modified: time, summary, details: NOTICE, ...rest };
}

function vulnerability(ecosystem: string, name: string, fixed: string, vector: string): object {
  const ranges = [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed }] }];
  return {
    affected: [{ package: { ecosystem, name }, ranges }],
    severity: [{ type: "CVSS_V3", score: `CVSS:3.1/${vector}` }],
  };
}

function osvRecords(): object[] {
  const { name, version, advisory } = MALICIOUS;
  return [
    osvRecord(advisory, 0.3, `Malicious code in ${name}: an install script sends tokens away`, {
      affected: [{ package: { ecosystem: "npm", name }, versions: [version] }],
    }),
    osvRecord("DEMO-0002", 9, "A crafted path lets a request skip authentication in @example/router", {
      aliases: [EXPLOITED],
      ...vulnerability("npm", "@example/router", "4.2.3", "AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:L/A:N"),
    }),
    osvRecord(
      "DEMO-0003",
      6,
      "A long table makes @example/markdown hang",
      vulnerability("npm", "@example/markdown", "2.1.0", "AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:L"),
    ),
    osvRecord(
      "DEMO-0004",
      4,
      "A template can read local files in example-templates",
      vulnerability("PyPI", "example-templates", "3.0.2", "AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N"),
    ),
    osvRecord(
      "DEMO-0005",
      12,
      "Session IDs can be guessed in @example/sessions",
      vulnerability("npm", "@example/sessions", "1.4.0", "AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:N"),
    ),
    osvRecord(
      "DEMO-0006",
      5,
      `A query can escape the read-only transaction in ${VULNERABLE_SERVER.name}`,
      vulnerability("npm", VULNERABLE_SERVER.name, "0.7.0", "AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:N"),
    ),
  ];
}

export async function importDemoAdvisories({ store, folder }: DemoMachine): Promise<void> {
  const day = (ageDays: number): string => formatTime(daysAgo(ageDays)).slice(0, 10);
  const exploited = {
    cveID: EXPLOITED,
    vulnerabilityName: "Example Router bypass",
    dateAdded: day(3),
    dueDate: day(-18),
  };
  const feeds = `${folder}/feeds`;
  await Bun.write(`${feeds}/osv.json`, JSON.stringify(osvRecords()));
  await Bun.write(`${feeds}/kev.json`, JSON.stringify({ vulnerabilities: [exploited] }));
  await Bun.write(`${feeds}/epss.csv`, `#score_date:${day(0)}\ncve,epss,percentile\n${EXPLOITED},0.62,0.98\n`);
  const { problems } = await importAdvisories(store, [feeds]);
  if (problems.length > 0) throw new Error(`Cannot import the demo's advisories: ${JSON.stringify(problems)}`);
}
