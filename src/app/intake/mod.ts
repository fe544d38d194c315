/** The OTLP intake of a server: it stores what agents export, and raises the findings that follow from it. */

export { type Intake, type Receipt, startIntake } from "./intake.ts";
export { EXPORT_PLACE } from "./messages.ts";
