/** Finds a plugin in its marketplace's folder. */
import { join } from "node:path";
import { type Fields, fieldsOf, listOf } from "../../../base/mod.ts";
import { stringOf } from "../records/json.ts";
import type { Survey } from "./survey.ts";

const CATALOGUES = [".claude-plugin", ".github/plugin", ".plugin", ""].map((folder) =>
  join(folder, "marketplace.json"),
);

export interface MarketplacePlugin {
  name: string;
  entry?: Fields;
  /** Set if the marketplace is a local folder. Its plugins are loaded from there, and not from a copy. */
  livePath?: string;
}

/** `id` is `name@marketplace`, and `marketplaces` are the runtime's records of them, by name. */
export function findInMarketplace(survey: Survey, id: string, marketplaces: Fields): MarketplacePlugin {
  const { files } = survey;
  const name = id.replace(/(?<=.)@[^@]*$/, "");
  const { source, installLocation } = fieldsOf(marketplaces[id.slice(name.length + 1)]);
  const local = fieldsOf(source).source === "directory" ? stringOf(fieldsOf(source).path) : undefined;
  const written = stringOf(installLocation) ?? local;
  if (written === undefined) return { name };
  const folder = survey.resolve(written);
  const catalogue = CATALOGUES.map((file) => join(folder, file)).find((file) => files.exists(file));
  const entry = listOf(catalogue && files.settings(catalogue).plugins)
    .map(fieldsOf)
    .find((each) => each.name === name);
  const path = local && typeof entry?.source === "string" ? join(folder, entry.source) : undefined;
  return { name, entry, livePath: path && files.isFolder(path) ? path : undefined };
}
