export { RUNTIME_PROFILES as PROFILES } from "../../src/runtimes/mod.ts";
