import type { View } from "../view.ts";

export const AUTOMATION_VIEWS: View[] = [];
