import type { View } from "../view.ts";

export const FINDINGS_VIEWS: View[] = [];
