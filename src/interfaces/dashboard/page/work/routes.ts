import type { Route } from "../route.ts";
import { ActionPage } from "./action-page.tsx";
import { ActionsPage } from "./actions-page.tsx";
import { TasksPage } from "./tasks-page.tsx";
import "./work.css";

export const WORK_ROUTES: Route[] = [
  ["/work", ActionsPage],
  ["/work/tasks", TasksPage],
  ["/work/actions/:id", ActionPage],
];
