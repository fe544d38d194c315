import type { View } from "../view.ts";

export const SYSTEM_VIEWS: View[] = [];
