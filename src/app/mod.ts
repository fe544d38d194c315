/**
 * One function for each use case, in a file or folder for each subject. The command line, the routes and the runner all
 * call these, and import them from their own files, so that a command loads no other's code. This face has what they share.
 */
export { afterChange } from "./after-change.ts";
export { type App, applyChange, createApp } from "./app.ts";
