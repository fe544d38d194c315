import type { View } from "../view.ts";

export const OBJECTS_VIEWS: View[] = [];
