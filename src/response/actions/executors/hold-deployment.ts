import { manualTaskExecutor } from "./manual-task.ts";

export const holdDeployment = manualTaskExecutor({
  kind: "hold_deployment",
  summary: "Open a case that asks a person to hold deployments. The target is the entity's ID",
  title: (id) => `Hold further deployments of ${id}`,
  reason: "it has no access to a deployment pipeline",
});
