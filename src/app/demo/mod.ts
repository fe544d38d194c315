/** The demo for the dashboard: a made-up machine in a temporary folder, with a store filled by the real pipeline. */
export { fillDemo } from "./fill.ts";
export { createDemoMachine as openScratch, type DemoMachine as Scratch } from "./machine.ts";
export { serveDemo } from "./serve.ts";
