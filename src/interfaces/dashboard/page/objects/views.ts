import type { View } from "../view.ts";
import { ObjectPage } from "./object-page.tsx";
import { SearchResults } from "./search-results.tsx";
import "./objects.css";

export const OBJECTS_VIEWS: View[] = [
  ["/objects", SearchResults],
  ["/objects/:id", ObjectPage],
];
