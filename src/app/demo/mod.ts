/** The demo for the dashboard: a made-up machine in a temporary folder, with a store filled by the real pipeline. */
export { fillDemo } from "./fill.ts";
export { createDemoMachine, type DemoMachine } from "./machine.ts";
export { writeDemoSample } from "./sample.ts";
export { serveDemo } from "./serve.ts";
export { reviewSecrets } from "./team-activity.ts";
