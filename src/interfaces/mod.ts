/**
 * How people and programs reach the use cases: `cli`, `http`, `edge`, `dashboard`, `chat` and `mcp`. They parse and
 * render, and decide nothing. Each runs in a different place, so each is imported through its own `mod.ts`.
 */
export {};
