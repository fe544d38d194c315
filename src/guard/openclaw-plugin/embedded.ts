/** Loaded only by the binary, which has no sources to build the plugin from. */
import { bundlePlugin } from "./bundle.ts" with { type: "macro" };

export const EMBEDDED_PLUGIN = bundlePlugin();
