import { manualTaskExecutor } from "./manual-task.ts";

export const requireApprovals = manualTaskExecutor({
  kind: "require_approvals",
  summary: "Open a case that asks a person to have agents ask before sensitive calls. The target is the entity's ID",
  title: (id) => `Have the agents of ${id} ask before each sensitive call`,
  reason: "it does not change a runtime's settings",
});
