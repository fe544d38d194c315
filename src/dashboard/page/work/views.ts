import type { View } from "../view.ts";

export const WORK_VIEWS: View[] = [];
