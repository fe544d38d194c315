import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { changeAsset } from "../../../app/assets.ts";
import { badParameter, messageOf, parsePageRequest, toPage } from "../../../base/mod.ts";
import { text } from "../../../base/schema/mod.ts";
import {
  type AssetChange,
  AssetChangeSchema,
  AssetSchema,
  AssetsPageSchema,
  AssetViewSchema,
  PageQuerySchema,
} from "../../../contracts/mod.ts";
import {
  findAsset,
  listAssetNames,
  listInstalled,
  listUnreadFiles,
  listWorstFindings,
  parseOwnerName,
  readAsset,
} from "../../../supply-chain/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/assets";
const ONE = { path: `${BASE}/{id}`, id: "An asset's name, its ID, or a unique prefix of its ID" };

export function assetRoutes(app: App): Route[] {
  const { store } = app;
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "assets",
      summary: "List this machine and the other assets, with their owners, packages and open findings",
      path: BASE,
      query: PageQuerySchema,
      response: AssetsPageSchema,
      handle: ({ query }) =>
        store.read(() => {
          const request = parsePageRequest<[id: string]>(query, "string");
          const rows = listAssetNames(store, { after: request.after?.[0], limit: request.limit + 1 });
          const page = toPage(rows, request, ({ id }) => [id]);
          return { ...page, items: page.items.map((asset) => readAsset(store, asset)) };
        }),
    }),
    defineRoute({
      ...ONE,
      method: "GET",
      role: "read",
      name: "asset",
      summary: "Get one asset, with its most severe open findings and a page of its installed packages",
      query: Type.Object({
        search: text("Only packages with this text in ecosystem:name@version or the path", 512),
        ...PageQuerySchema.properties,
      }),
      response: AssetViewSchema,
      handle: ({ id, query }) =>
        store.read(() => {
          const asset = findAsset(store, id);
          const request = parsePageRequest<[sortKey: string]>(query, "string");
          const filter = { after: request.after?.[0], limit: request.limit + 1, search: query.search };
          const { items, ...end } = toPage(listInstalled(store, asset.id, filter), request, ({ sortKey }) => [sortKey]);
          const installed = items.map(({ item }) => item);
          const not_read = listUnreadFiles(store, asset.id).map(({ locator, reason }) => ({ locator, reason }));
          return {
            ...readAsset(store, asset),
            ...listWorstFindings(store, asset.id),
            installed,
            ...(not_read.length > 0 && { not_read }),
            ...end,
          };
        }),
    }),
    defineRoute({
      ...ONE,
      method: "PATCH",
      role: "operator",
      name: "setAsset",
      summary: "Set an asset's owner, team, criticality or exposure",
      body: AssetChangeSchema,
      response: AssetSchema,
      handle: ({ id, body, caller: { actor } }) => changeAsset(app, id, { ...parseOwners(body), actor }),
    }),
  ];
}

function parseOwners(change: AssetChange): AssetChange {
  for (const field of ["owner", "team"] as const) {
    try {
      if (typeof change[field] === "string") change[field] = parseOwnerName(change[field]);
    } catch (error) {
      throw badParameter(`/${field}`, messageOf(error));
    }
  }
  return change;
}
