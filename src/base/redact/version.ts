/** Raised whenever the redactor finds more, so that what an earlier one stored is redacted again. 1.0.0 had version 1. */
export const REDACTOR_VERSION = 2;
