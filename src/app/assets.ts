/** Setting who owns a machine or a service, and how much it matters. */
import type { Asset, AssetChange } from "../contracts/mod.ts";
import { findAsset, readAsset, setAsset } from "../supply-chain/mod.ts";
import { type App, applyChange } from "./app.ts";

/** With nothing typed, it changes this machine. An owner or a team must have come through `parseOwnerName`. */
export async function changeAsset(
  app: App,
  typed: string | undefined,
  change: AssetChange & { actor: string },
): Promise<Asset> {
  const { store } = app;
  const asset = findAsset(store, typed);
  await applyChange(app, () => setAsset(store, asset, change));
  return readAsset(store, asset);
}
