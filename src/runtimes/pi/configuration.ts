/** What pi's settings say that it can do. It has no MCP servers, hooks or permissions of its own, only extensions. */
import { dirname, join } from "node:path";
import { fieldsOf, listOf } from "../../base/mod.ts";
import { addActiveSettings } from "../shared/configuration/active-settings.ts";
import { addModule, addNpmPlugin, MODULE } from "../shared/configuration/plugins.ts";
import { addSkills, projectSkills, userSkills } from "../shared/configuration/skills.ts";
import {
  type ConfigurationFormat,
  type Layer,
  projectOrigin,
  readLayer,
  type Survey,
  userOrigin,
} from "../shared/configuration/survey.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";
import { excludes } from "./hook-format.ts";
import { agentFolders } from "./locations.ts";

const ENTRY_POINTS = ["index.ts", "index.js", "package.json"];
const GIT_SOURCE = /^(?:git:(?!\/\/))?(?:\w+:\/\/)?(?:[^@/]*@)?([^@:/]+)(?::\d+)?[:/]([^@]+?)(?:\.git)?(?:@(.+))?$/;

/** Adds a package, and finds its folder. A user's npm packages are installed globally, wherever that is. */
function addPackage(survey: Survey, layer: Layer, written: string): { name: string; path: string } {
  // The name must not hold a URL's password or query.
  const source = written.replace(/(?<=:\/\/)[^/]*@|\?.*/gs, "");
  const folder = dirname(layer.file);
  if (source.startsWith("npm:")) {
    const name = addNpmPlugin(survey, layer, source.slice("npm:".length));
    return { name, path: join(folder, "npm/node_modules", name) };
  }
  const [, host, repository, version] = (/^(?:git:|\w+:\/\/)/.test(source) && GIT_SOURCE.exec(source)) || [];
  const name = host ? `${host}/${repository}` : source;
  const path = host ? join(folder, "git", name) : survey.resolve(source, folder);
  survey.add(layer, { kind: "plugin", name, version, path });
  return { name, path };
}

function readFolder(survey: Survey, layer: Layer): void {
  const { files } = survey;
  const { extensions, skills, packages } = layer.settings;
  const folder = dirname(layer.file);
  const named = (list: unknown): string[] =>
    stringsOf(list).flatMap((path) => (/^[!-]|\*/.test(path) ? [] : survey.resolve(path.replace(/^\+/, ""), folder)));
  const isExtension = (path: string): boolean =>
    MODULE.test(path) || ENTRY_POINTS.some((name) => files.exists(join(path, name)));

  addActiveSettings(survey, layer, { commands: ["shellCommandPrefix", "shellPath", "npmCommand"] });
  for (const root of [join(folder, "extensions"), ...named(extensions)]) {
    for (const file of isExtension(root) ? [root] : files.list(root).filter(isExtension))
      addModule(survey, { ...layer, file, enabled: !excludes(extensions, [file]) }, file);
  }
  const isOff = (_name: string, file: string): boolean =>
    [file, dirname(file)].some((path) => excludes(skills, [path]));
  for (const file of [join(folder, "skills"), ...named(skills)])
    addSkills(survey, { ...layer, file }, { loose: true, isOff });
  for (const source of listOf(packages).flatMap((entry) => stringOf(fieldsOf(entry).source ?? entry) ?? [])) {
    const { name, path } = addPackage(survey, layer, source);
    for (const inner of stringsOf(fieldsOf(files.settings(join(path, "package.json")).pi).skills ?? "skills"))
      addSkills(survey, { ...layer, plugin: name, file: join(path, inner) }, { loose: true });
  }
}

function read(survey: Survey): void {
  const projects = survey.projects();
  const user = readLayer(survey, userOrigin(survey.folder, "settings.json"));
  survey.setVersion(user.settings.lastChangelogVersion);
  readFolder(survey, user);
  addActiveSettings(survey, readLayer(survey, userOrigin(survey.folder, "models.json")), {
    helpers: ["providers.*.apiKey", "providers.*.headers.*"],
    helperPrefix: "!",
    endpoints: ["providers.*.baseUrl"],
  });
  for (const project of projects) readFolder(survey, readLayer(survey, projectOrigin(project, ".pi/settings.json")));
  for (const root of [...userSkills(survey, ".agents"), ...projectSkills(projects, ".agents")]) addSkills(survey, root);
}

export const PI_CONFIGURATION: ConfigurationFormat = {
  locate: (account) => agentFolders(account).slice(0, 1),
  marks: [".pi/agent", ".pi/agent/sessions", ".pi"],
  read,
  defaults: { permission: "none", sandbox: "off" },
  isOff: (mode) => mode === "none",
  readsSkills: true,
};
