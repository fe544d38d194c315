/** Which collectors are switched on, and their URLs. With none switched on, no network request is made. */

import { isNull } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { findWord, SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { lookupEcosystem, normaliseEcosystem } from "../advisories/mod.ts";

const COLLECTORS = ["inventory", "osv", "kev", "epss", "npm", "pypi"] as const;
type CollectorName = (typeof COLLECTORS)[number];
type SourceName = Exclude<CollectorName, "inventory">;

const PUBLIC_URLS: Record<SourceName, string> = {
  osv: "https://storage.googleapis.com/osv-vulnerabilities",
  kev: "https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json",
  epss: "https://epss.empiricalsecurity.com/epss_scores-current.csv.gz",
  npm: "https://registry.npmjs.org",
  pypi: "https://pypi.org",
};

export interface FeedSource {
  name: SourceName;
  /** It may hold credentials, so a message quotes only its host. */
  url: URL;
}

function urlSetting(name: SourceName): `SECOPS_${string}` {
  return `SECOPS_${name.toUpperCase()}_URL`;
}

/** The collectors that are switched on, in the order in which they run. */
export function enabledCollectors(config: Config): CollectorName[] {
  const typed = config.setting("SECOPS_COLLECTORS")?.split(/[\s,]+/) ?? [];
  const listed = typed.filter(Boolean).map((word) => {
    const name = findWord(word, COLLECTORS);
    if (name) return name;
    throw new SecopsError(`Cannot use "${word}" in SECOPS_COLLECTORS: a collector is one of ${COLLECTORS.join(", ")}`);
  });
  const isSet = (name: CollectorName): boolean =>
    Boolean(config.setting(name === "inventory" ? "SECOPS_INVENTORY_PATHS" : urlSetting(name))?.trim());
  return COLLECTORS.filter((name) => listed.includes(name) || isSet(name));
}

/** Undefined when the collector is switched off. */
export function findFeedSource(config: Config, name: SourceName): FeedSource | undefined {
  if (!enabledCollectors(config).includes(name)) return undefined;
  const url = URL.parse(config.setting(urlSetting(name))?.trim() || PUBLIC_URLS[name]);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new SecopsError(`Cannot use ${urlSetting(name)}: expected an http or https URL`);
  // These two URLs name a file. If a mirror's URL names only a folder, the file has its default name there.
  if ((name === "kev" || name === "epss") && url.pathname.endsWith("/"))
    url.pathname += PUBLIC_URLS[name].split("/").at(-1);
  return { name, url };
}

/** OSV's name for each ecosystem of ours. */
const OSV_NAMES = new Map(
  Object.entries({
    npm: "npm",
    pypi: "PyPI",
    golang: "Go",
    maven: "Maven",
    cargo: "crates.io",
    gem: "RubyGems",
    nuget: "NuGet",
    composer: "Packagist",
    hex: "Hex",
    pub: "Pub",
    github: "GitHub Actions",
  }),
);

/** The ecosystems whose advisories are collected, as OSV spells them. By default: npm, PyPI and the inventory's. */
export function osvEcosystems(config: Config, store?: Store): string[] {
  const setting = config.setting("SECOPS_OSV_ECOSYSTEMS");
  if (setting === undefined) {
    const used = new Set(["npm", "pypi", ...(store ? listInventoryEcosystems(store) : [])]);
    return [...OSV_NAMES].flatMap(([ecosystem, name]) => (used.has(ecosystem) ? name : []));
  }
  const typed = setting.match(/github +actions|[^\s,]+/gi) ?? [];
  return typed.map((word) => {
    const name = OSV_NAMES.get(normaliseEcosystem(word.replace(/ +/, " ")));
    if (name && !word.includes(":")) return name;
    throw new SecopsError(
      `Cannot use "${word}" in SECOPS_OSV_ECOSYSTEMS: it takes ${[...OSV_NAMES.values()].join(", ")}`,
    );
  });
}

function listInventoryEcosystems({ db }: Store): string[] {
  const { ecosystem, validTo } = tables.dependencies;
  const rows = db.selectDistinct({ ecosystem }).from(tables.dependencies).where(isNull(validTo)).all();
  return rows.map((row) => lookupEcosystem(row.ecosystem));
}
