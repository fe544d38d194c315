import { compare, valid } from "@renovatebot/pep440";
import { ALPINE, DEBIAN } from "./distributions.ts";
import { COMPOSER, MAVEN, RUBYGEMS } from "./languages.ts";
import type { VersionOrder } from "./order.ts";
import { NUGET, SEMVER } from "./semver.ts";

const PEP_440: VersionOrder = { isValid: (version) => valid(version) !== null, compare };

export const VERSION_ORDERS: ReadonlyMap<string, VersionOrder> = new Map(
  Object.entries({
    npm: SEMVER,
    cargo: SEMVER,
    golang: SEMVER,
    github: SEMVER,
    hex: SEMVER,
    pub: SEMVER,
    swift: SEMVER,
    pypi: PEP_440,
    maven: MAVEN,
    gem: RUBYGEMS,
    nuget: NUGET,
    composer: COMPOSER,
    deb: DEBIAN,
    apk: ALPINE,
  }),
);
