import type { View } from "../view.ts";

export const ASSETS_VIEWS: View[] = [];
