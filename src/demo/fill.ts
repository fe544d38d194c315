import { writeDemo } from "../evaluation/mod.ts";
import { runLive } from "../pipeline/mod.ts";
import type { Scratch } from "./scratch.ts";

export async function fillDemo({ store, config, state }: Scratch): Promise<void> {
  writeDemo(state, new Date());
  await runLive(store, config);
}
