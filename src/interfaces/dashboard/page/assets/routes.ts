import { h } from "preact";
import { useIsEdge } from "../data/session.ts";
import type { Route } from "../route.ts";
import { CoreAssetPage } from "./core-asset-page.tsx";
import { CoreAssetsPage } from "./core-assets-page.tsx";
import { HostedAssetPage } from "./hosted-asset-page.tsx";
import { HostedAssetsPage } from "./hosted-assets-page.tsx";
import "./assets.css";

export const ASSETS_ROUTES: Route[] = [
  ["/assets", () => h(useIsEdge() ? HostedAssetsPage : CoreAssetsPage, {})],
  ["/assets/:id", ({ id }) => h(useIsEdge() ? HostedAssetPage : CoreAssetPage, { id, key: id })],
];
