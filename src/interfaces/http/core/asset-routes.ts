import { Type } from "@sinclair/typebox";
import { writeWhenFree } from "../../../../db/mod.ts";
import type { App } from "../../../app/app.ts";
import { badParameter, messageOf } from "../../../base/mod.ts";
import {
  type AssetChange,
  AssetChangeSchema,
  AssetSchema,
  AssetsPageSchema,
  AssetViewSchema,
  ONTOLOGY_LIMITS,
  PageQuerySchema,
} from "../../../contracts/mod.ts";
import {
  type AssetName,
  findAsset,
  type InstalledRow,
  listAssetNames,
  listInstalled,
  listWorstFindings,
  parseOwnerName,
  readAsset,
  setAsset,
} from "../../../supply-chain/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/assets";
const ONE = { path: `${BASE}/{id}`, id: "An asset's name, its ID, or a unique start of that" };

export function assetRoutes({ store, afterChange }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "assets",
      summary: "This machine and the other assets, with their owners, packages and open findings",
      path: BASE,
      query: PageQuerySchema,
      response: AssetsPageSchema,
      handle: ({ query }) =>
        store.read(() => {
          const page = pageOf<AssetName>(
            { items: () => listAssetNames(store), placeOf: ({ id }) => [0, 0, id] },
            query,
          );
          return { ...page, items: page.items.map((asset) => readAsset(store, asset)) };
        }),
    }),
    defineRoute({
      ...ONE,
      method: "GET",
      role: "read",
      name: "asset",
      summary: "One asset, with its worst open findings and a page of what is installed on it",
      query: Type.Object({
        search: Type.Optional(
          Type.String({
            description: "Only packages with this text in ecosystem:name@version or the path",
            maxLength: 512,
          }),
        ),
        ...PageQuerySchema.properties,
      }),
      response: AssetViewSchema,
      handle: ({ id, query }) =>
        store.read(() => {
          const asset = findAsset(store, id);
          const { items, next_cursor } = pageOf<InstalledRow>(
            {
              items: (after) =>
                listInstalled(store, asset.id, {
                  after: after?.[2],
                  limit: ONTOLOGY_LIMITS.page.max + 1,
                  search: query.search,
                }),
              placeOf: ({ place }) => [0, 0, place],
            },
            query,
          );
          const findings = listWorstFindings(store, asset.id);
          return { ...readAsset(store, asset), findings, installed: items.map(({ item }) => item), next_cursor };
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
      async handle({ id, body, caller: { actor } }) {
        const change = changeOf(body);
        const asset = findAsset(store, id);
        await writeWhenFree(store, () => setAsset(store, asset, { ...change, actor }));
        await afterChange();
        return readAsset(store, asset);
      },
    }),
  ];
}

function changeOf(change: AssetChange): AssetChange {
  for (const field of ["owner", "team"] as const) {
    try {
      if (typeof change[field] === "string") change[field] = parseOwnerName(change[field]);
    } catch (error) {
      throw badParameter(`/${field}`, messageOf(error));
    }
  }
  return change;
}
