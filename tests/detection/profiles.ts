export { DEFAULT_PROFILES as PROFILES } from "../../src/detection/analyser/profiles/defaults.ts";
