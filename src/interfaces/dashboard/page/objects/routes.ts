import type { Route } from "../route.ts";
import { ObjectPage } from "./object-page.tsx";
import { ObjectsPage } from "./objects-page.tsx";
import "./lineage/lineage.css";
import "./objects.css";
import "./risk-panel.css";

export const OBJECTS_ROUTES: Route[] = [
  ["/objects", ObjectsPage],
  ["/objects/:id", ObjectPage],
];
