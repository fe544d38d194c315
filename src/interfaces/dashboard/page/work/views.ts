import type { View } from "../view.ts";
import { ActionPage } from "./action.tsx";
import { ActionsPage } from "./actions.tsx";
import { TasksPage } from "./tasks.tsx";
import "./work.css";

export const WORK_VIEWS: View[] = [
  ["/work", ActionsPage],
  ["/work/tasks", TasksPage],
  ["/work/actions/:id", ActionPage],
];
