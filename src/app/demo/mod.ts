/** A made-up machine in a scratch folder, with a store that the real pipeline has filled. */
export { fillDemo } from "./fill.ts";
export { openScratch, type Scratch } from "./scratch.ts";
export { serveDemo } from "./serve.ts";
