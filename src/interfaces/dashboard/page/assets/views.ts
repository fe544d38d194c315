import { h } from "preact";
import { useIsEdge } from "../data/session.ts";
import type { View } from "../view.ts";
import { CoreAsset } from "./core-asset.tsx";
import { CoreAssets } from "./core-assets.tsx";
import { FleetAsset } from "./fleet-asset.tsx";
import { FleetAssets } from "./fleet-assets.tsx";
import "./assets.css";

export const ASSETS_VIEWS: View[] = [
  ["/assets", () => h(useIsEdge() ? FleetAssets : CoreAssets, {})],
  ["/assets/:id", ({ id }) => h(useIsEdge() ? FleetAsset : CoreAsset, { id, key: id })],
];
