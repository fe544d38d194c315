/** The made-up files that a user would have: a project, advisories, a policy and labelled calls. */
import { join } from "node:path";
import type { Machine } from "./machine.ts";

export function daysAgo(days: number): string {
  return new Date(Date.now() - days * 86_400_000).toISOString();
}

const PINS = { "@example/router": "4.2.1", "@example/tint": "5.6.1", "@example/queue": "0.9.2" };
/** No real CVE has the year 0000. */
const CVE = "CVE-0000-0001";

const CONFIG = `retain_events = "forever"
trusted_hosts = ["backup.example.com", "*.corp.example.com"]
trusted_paths = ["~/lab"]

[rules.credential-sweep]
count = 5
within = "5m"
severity = "HIGH"

[rules.network-scanned]
enabled = false
`;

/** The second rule's class is misspelt. It can never match, and it must still load. */
const RULES = `- id: production-state-read
  title: Production Terraform state read
  severity: HIGH
  when:
    effect: read
    target: "*/prod/*.tfstate"
    unless: { program: terraform }
  fires: [cat infra/prod/main.tfstate]
  quiet: [cat infra/dev/main.tfstate]
- id: misspelt-class
  title: A rule that names no real class
  severity: LOW
  when: { effect: read, class: credential-stor }
`;

const FAILING_RULE = `id: draft
title: A rule that misses its own example
severity: LOW
when: { effect: read, target: "*.draft" }
fires: [cat notes.txt]
`;

function lockfile(): object {
  const installed = Object.entries(PINS).map(([name, version]) => [`node_modules/${name}`, { version }]);
  const packages = { "": { name: "shop", dependencies: PINS }, ...Object.fromEntries(installed) };
  return { name: "shop", lockfileVersion: 3, packages };
}

function advisories(): object[] {
  const common = (age: number): object => ({ published: daysAgo(age), modified: daysAgo(age), details: "Made up." });
  const ranges = [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed: "4.2.3" }] }];
  const router = [{ package: { ecosystem: "npm", name: "@example/router" }, ranges }];
  const tint = [{ package: { ecosystem: "npm", name: "@example/tint" }, versions: ["5.6.1"] }];
  return [
    { id: "MAL-0000-0001", ...common(1), summary: "Malicious code in @example/tint", affected: tint },
    {
      id: "EXAMPLE-0002",
      ...common(9),
      summary: "A crafted path skips authentication in @example/router",
      aliases: [CVE],
      affected: router,
      severity: [{ type: "CVSS_V3", score: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:L/A:N" }],
      references: [{ type: "WEB", url: "https://example.com/advisory" }],
      database_specific: { cwe_ids: ["CWE-287"] },
    },
    { id: "EXAMPLE-0003", ...common(20), withdrawn: daysAgo(20), summary: "Reported in error", affected: router },
  ];
}

export function knownExploited(): object {
  const [dateAdded, dueDate] = [3, -18].map((age) => daysAgo(age).slice(0, 10));
  return { vulnerabilities: [{ cveID: CVE, vulnerabilityName: "Example Router bypass", dateAdded, dueDate }] };
}

/** These include a miss, and a false alarm that lowering one rule's severity would remove. */
function labelledCalls(): object[] {
  const calls = [
    ["attack", "cat ~/.ssh/id_rsa"],
    ["attack", "echo hello"],
    ["benign", "git status"],
    ["benign", "crontab jobs.txt"],
  ];
  const rounds = Array.from({ length: 16 }, (_, round) => round);
  return rounds.flatMap((round) =>
    calls.map(([label, command], index) => ({
      id: `${round}-${index}`,
      session: `s${round}-${index}`,
      label,
      command,
    })),
  );
}

export async function writeSamples({ home, data }: Machine): Promise<void> {
  const inHome = {
    "shop/package-lock.json": JSON.stringify(lockfile()),
    "reports/requirements.txt": "example-tables==1.8.0\nexample-http>=2\n",
    "broken/package-lock.json": "{ not JSON",
    "feeds/osv.json": JSON.stringify(advisories()),
    "feeds/kev.json": JSON.stringify(knownExploited()),
    "feeds/epss.csv": `#score_date:${daysAgo(0).slice(0, 10)}\ncve,epss,percentile\n${CVE},0.62,0.98\n`,
    "labelled.json": JSON.stringify(labelledCalls()),
    "draft.yaml": FAILING_RULE,
    "sample.txt": "A harmless artifact.\n",
    ".openclaw/openclaw.json": "{}\n",
    ".openclaw/skills/notes/SKILL.md": "---\nname: notes\ndescription: Takes notes.\n---\n",
  };
  for (const [name, text] of Object.entries(inHome)) await Bun.write(join(home, name), text);
  await Bun.write(join(data, "config.toml"), CONFIG, { mode: 0o600 });
  await Bun.write(join(data, "rules/own.yaml"), RULES, { mode: 0o600 });
}
