import { manualTaskExecutor } from "./manual-task.ts";

export const requireApprovals = manualTaskExecutor({
  kind: "require_approvals",
  summary:
    "Open a case that asks a person to make agents get approval for sensitive tool calls. The target is the entity's ID",
  title: (id) => `Have the agents of ${id} ask before each sensitive call`,
  reason: "it does not change a runtime's settings",
});
