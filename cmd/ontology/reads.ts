export { ENTITY_ID_ARG as ID } from "../../src/interfaces/cli/entity-argument.ts";
