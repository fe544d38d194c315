import type { View } from "../view.ts";

export const RESEARCH_VIEWS: View[] = [];
