/** Puts the guard into the agents' settings, takes it out, and checks that it runs. The hook never imports this. */

export { type GuardInstallation, installationsPath, readInstallations, writeInstallations } from "./installations.ts";
