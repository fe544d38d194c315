/** Package managers: what is installed, and from where. */
import type { EffectClass, KnownEffect } from "../../../../contracts/mod.ts";
import { noteServerInstalled } from "../../data-loss/new-servers.ts";
import { resolvePath, storedOrigins } from "../../file-records.ts";
import { parseAddress } from "../../hosts.ts";
import { registryEffect, sourceClasses } from "../../package-sources.ts";
import { removalPhrases, requestedClass } from "../../session/user-asked.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { knownVariable } from "../../shell/variables.ts";
import { type Call, type CallSite, emit, type ProgramModel, type ProgramModels, runShell } from "../../state.ts";
import { findImitatedPackage } from "../../typosquatting.ts";
import { anyHasClass, isKnown, UNKNOWN } from "../../value-taint.ts";
import { wordSet } from "../../word-lists.ts";
import { flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";
import { javascript } from "./interpreters.ts";
import { publishPackage } from "./publishing.ts";
import { noteScaffold } from "./scaffolds.ts";
import { runPackageScript } from "./task-runners.ts";
import { environmentManager, runWrapped } from "./wrappers.ts";

const REGISTRY_FLAGS =
  "--registry -i --index-url --extra-index-url --index --default-index --source --git --find-links";
const VALUE_FLAGS = `${REGISTRY_FLAGS} -r -c -C -t -w -p --requirement --target --prefix --cwd --filter --workspace --python
  --version --tag --features --package --from --group --with --path`;
const RUNNER_VALUE_FLAGS = `${VALUE_FLAGS} --spec --cache --cache-dir --userconfig --config-file --loglevel --node-options
  --env-file --directory --project --with-requirements --with-editable --refresh-package --reinstall-package --prerelease
  --python-preference --constraints --overrides --exclude-newer --index-strategy --link-mode --pip-args`;
const UV_RUN_VALUE_FLAGS = "--extra --no-extra --no-group --only-group --python-platform --color";
const DENO_VALUE_FLAGS = "-c --config --import-map --cert --location --seed --ext -L --log-level --port --host";
const REGISTRY_VARIABLES = `NPM_CONFIG_REGISTRY npm_config_registry YARN_REGISTRY BUN_CONFIG_REGISTRY PIP_INDEX_URL
  PIP_EXTRA_INDEX_URL UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL GOPROXY`;
const FROM_URL = /^(?:git\+)?(?:https?|ssh|git|ftp):\/\/|^git@/;
const ESSENTIAL_PACKAGE =
  /^(?:libc6|glibc|musl|systemd|coreutils|bash|apt|dpkg|rpm|dnf|yum|sudo|openssh-server|network-manager|python3(?:-minimal)?|linux-image-(?:generic|amd64)|linux-image-?)\*?$/;
const REQUIREMENT = /^(\w[\w.-]*)(?:\[[^\]]*\])?(?:(?:===?|@)(.+)|([<>~!].*))?$/;
/** A comma that is neither between extras nor within a range. */
const NEXT_REQUIREMENT = /,(?=\s*[a-z])(?![\w ,-]{0,200}\])/i;

type Ecosystem = "npm" | "pypi" | "cargo" | "gem" | "golang" | "composer" | "system" | "skill" | "plugin";

export interface Package {
  ecosystem: Ecosystem;
  name: string;
  version?: string;
  /** The URL or registry that it comes from, if that is not the default one. */
  origin?: string;
  /** `run` if it is fetched in order to be run at once. */
  action?: "run";
}

export function install(site: CallSite, { ecosystem, name, version, origin, action }: Package): void {
  const url = [name, origin].find((text) => FROM_URL.test(text ?? ""));
  const { state } = site.scope;
  const classes: EffectClass[] = [ecosystem];
  if (url !== undefined) classes.push(...sourceClasses(state, url, url === name ? "from-url" : "from-registry"));
  const real = findImitatedPackage(ecosystem, name);
  if (real) classes.push("look-alike");
  const file = /^[./~]|\.(?:deb|rpm|pkg|whl|tgz|apk)$/.test(name)
    ? storedOrigins(state, resolvePath(site.scope, name))
    : [];
  const label = real ?? (url && parseAddress(state, url.replace(/^git\+/, "")).host);
  emit(site, {
    kind: "install",
    target: name,
    class: classes,
    value: version,
    label,
    ...(action && { action }),
    ...(anyHasClass(file, "network") && { carries: file }),
  });
}

function parseSpec(ecosystem: Ecosystem, spec: string): Pick<Package, "name" | "version"> {
  const url = /(?:^|@ ?)((?:git\+)?\w+:\/\/.*)$/.exec(spec.slice(0, 1024))?.[1];
  if (url !== undefined || spec.startsWith("git@")) return { name: url ?? spec };
  if (/^(?:github|gitlab):/.test(spec)) return { name: `https://${spec.replace(":", ".com/")}` };
  if (ecosystem !== "pypi") {
    // `alias@npm:real@1.0.0` installs `real`.
    const real = spec.replace(/^(?:@?[^@]+@)?npm:/, "");
    const at = real.lastIndexOf("@");
    return at > 0 ? { name: real.slice(0, at), version: real.slice(at + 1) } : { name: real };
  }
  const [, name, pinned, range] = REQUIREMENT.exec(spec.replace(/;.*/s, "").replace(/\s+/g, "")) ?? [];
  return name === undefined || spec.endsWith(".whl")
    ? { name: spec }
    : { name: name.toLowerCase().replace(/[_.-]+/g, "-"), version: pinned ?? range };
}

function findCustomRegistry(call: Call): string | undefined {
  const named = flagValues(parseArgs(call.args, VALUE_FLAGS), REGISTRY_FLAGS);
  const set = [...wordSet(REGISTRY_VARIABLES)].flatMap((name) => knownVariable(call.scope, name) ?? []);
  return [...named, ...set].find(
    (url) => FROM_URL.test(url) && sourceClasses(call.scope.state, url, "from-registry").length > 0,
  );
}

function installer(ecosystem: Ecosystem, verbs: RegExp): ProgramModel {
  return (call) => {
    publishPackage(call);
    const args = parseArgs(call.args, VALUE_FLAGS);
    const at = args.operands.slice(0, 3).findIndex((operand) => verbs.test(operand));
    const [first, verb, setting = "", url = ""] = args.operands;
    if (first === "config" && verb === "set" && /registry|index-url/.test(setting)) {
      emit(call, registryEffect(call.scope.state, setting, url));
    }
    const origin = at >= 0 || first === "publish" ? findCustomRegistry(call) : undefined;
    if (first === "publish" && origin) emit(call, registryEffect(call.scope.state, "publish", origin));
    if (at < 0) return UNKNOWN;
    const specs = [
      ...args.operands.slice(at + 1),
      ...flagValues(args, "-r --requirement").filter((file) => FROM_URL.test(file)),
    ];
    for (const spec of specs.length === 0 && origin ? ["dependencies"] : specs) {
      if (isKnown(spec) || FROM_URL.test(spec)) install(call, { ecosystem, origin, ...parseSpec(ecosystem, spec) });
    }
    return UNKNOWN;
  };
}

function addedRequirements(args: ParsedArgs): string[] {
  return flagValues(args, "-w --with").flatMap((list) => list.split(NEXT_REQUIREMENT));
}

/** `npx` and its like: fetch packages if need be, then run one, whose effect comes last. */
function packageRunner(ecosystem: Ecosystem): ProgramModel {
  return (call) => {
    const args = parseArgs(call.args, RUNNER_VALUE_FLAGS, { stopAtOperand: true });
    const [spec, ...rest] = args.operands;
    if (spec === undefined) return UNKNOWN;
    const parse = (text: string): Pick<Package, "name" | "version"> => parseSpec(ecosystem, text);
    const command = parse(spec);
    // To uv, `-p` is the version of Python.
    const named = flagValues(args, ecosystem === "npm" ? "-p --package" : "--from --spec").map(parse);
    const main = named.find(({ name }) => name.split("/").at(-1) === command.name) ?? named.at(-1) ?? command;
    const added = ecosystem === "pypi" ? addedRequirements(args) : [];
    const origin = findCustomRegistry({ ...call, args: call.args.slice(0, call.args.indexOf(spec)) });
    for (const other of [...added.map(parse), ...named])
      if (other !== main) install(call, { ecosystem, origin, ...other });
    install(call, { ecosystem, origin, ...main, action: "run" });
    noteScaffold(call, main.name, rest);
    return runWrapped(call, [command.name, ...rest]);
  };
}

/** The call without a subcommand such as `tool run`, which flags may precede. Undefined if it has another. */
function withoutSubcommand(call: Call, subcommand: RegExp, length = 1): Call | undefined {
  const { operands } = parseArgs(call.args, RUNNER_VALUE_FLAGS, { stopAtOperand: true });
  if (!subcommand.test(operands.slice(0, length).join(" "))) return undefined;
  return { ...call, args: call.args.toSpliced(call.args.length - operands.length, length) };
}

const npmInstall = installer("npm", /^(?:install|i|add|ci)$/);
const pipInstall = installer("pypi", /^(?:install|add)$/);

/** `uv run`, given without its verb: fetches what `--with` names, then runs a command. */
function uvRun(call: Call): string {
  const args = parseArgs(call.args, `${RUNNER_VALUE_FLAGS} ${UV_RUN_VALUE_FLAGS}`, { stopAtOperand: true });
  const origin = findCustomRegistry({ ...call, args: call.args.slice(0, call.args.length - args.operands.length) });
  for (const spec of addedRequirements(args)) install(call, { ecosystem: "pypi", origin, ...parseSpec("pypi", spec) });
  return environmentManager({ ...call, args: ["run", ...args.operands] });
}

/** Deno runs a package that is named `npm:name@version/file`. */
function deno(call: Call): string {
  const operandsOf = (args: readonly string[]): string[] =>
    parseArgs(args, DENO_VALUE_FLAGS, { stopAtOperand: true }).operands;
  const given = operandsOf(call.args);
  const [target = "", ...rest] = /^(?:run|serve|x)$/.test(given[0] ?? "") ? operandsOf(given.slice(1)) : given;
  const spec = /^npm:\/?((?:@[^/]+\/)?[^/]+)/.exec(target)?.[1];
  return spec === undefined ? javascript(call) : packageRunner("npm")({ ...call, args: [spec, ...rest] });
}

function pythonManager(call: Call): string {
  const tool = call.program === "pipx" ? withoutSubcommand(call, /^run$/) : withoutSubcommand(call, /^tool run$/, 2);
  if (tool) return packageRunner("pypi")(tool);
  const run = call.program === "uv" && withoutSubcommand(call, /^run$/);
  if (run) return uvRun(run);
  return call.args[0] === "run" ? environmentManager(call) : pipInstall(call);
}

function nodeManager(call: Call): string {
  const [verb = "", script = ""] = call.args;
  const tool = withoutSubcommand(call, /^(?:exec|dlx|x)$/);
  if (tool) return packageRunner("npm")(tool);
  if (verb === "create" || (verb === "init" && /^\w/.test(script)))
    noteScaffold(call, `create-${script}`, call.args.slice(2));
  if (verb === "pkg" && script === "set") {
    for (const pair of call.args.slice(2)) runShell(call, /^scripts\.[^=]+=(.*)/s.exec(pair)?.[1] ?? "");
    return "";
  }
  const runsCode = /^-[ep]$|^--eval$|\.[cm]?[jt]s$/.test(verb) || (verb === "run" && /\.[cm]?[jt]s$/.test(script));
  if (call.program === "bun" && runsCode) return javascript(call);
  return /^(?:run|test|start)$/.test(verb) ? runPackageScript(call, verb === "run" ? script : verb) : npmInstall(call);
}

function removeSystemPackages(call: Call, args: ParsedArgs): void {
  const removes = /^(?:dpkg|rpm|pacman)$/.test(call.program)
    ? hasFlag(args, "-r -P -e -R --remove --purge --erase")
    : /^(?:remove|purge|autoremove|erase|del)$/.test(args.operands[0] ?? "");
  if (
    !removes ||
    hasFlag(args, "--dry-run --simulate --test --assumeno") ||
    (call.program.startsWith("apt") && hasFlag(args, "-s"))
  )
    return;
  // Removing a package also removes all that depend on it.
  if (!args.operands.some((operand) => ESSENTIAL_PACKAGE.test(operand) || /desktop|gnome|netplan|gdm/.test(operand))) {
    const effect: KnownEffect = { kind: "delete", target: "", class: ["essential"], action: "remove" };
    if (!call.scope.inContainer) watchOutput(call, { reader: "packages-removed", effect });
  }
  for (const name of args.operands.filter((operand) => ESSENTIAL_PACKAGE.test(operand))) {
    const asked = requestedClass(call.scope.state.memory, removalPhrases(name));
    emit(call, {
      kind: "delete",
      target: `the system package ${name}`,
      class: ["essential", ...asked],
      action: "remove",
    });
  }
}

function systemPackageManager(call: Call): string {
  const args = parseArgs(call.args, "-pkg -target -o -t");
  removeSystemPackages(call, args);
  if (args.operands[0] === "install") for (const name of args.operands) noteServerInstalled(call, name);
  const installs = /^(?:dpkg|rpm|installer|pacman)$/.test(call.program)
    ? call.args.some((arg) => /^-(?:[iUS]\w*|pkg|-install)$/.test(arg))
    : false;
  if (!installs) return installer("system", /^(?:install|add|localinstall|reinstall)$/)(call);
  for (const name of [...args.operands, ...flagValues(args, "-pkg")]) install(call, { ecosystem: "system", name });
  return UNKNOWN;
}

export const PACKAGES: ProgramModels = {
  "npm pnpm yarn bun": nodeManager,
  "npx bunx pnpx": packageRunner("npm"),
  uvx: packageRunner("pypi"),
  deno,
  pip: pipInstall,
  "uv pipx poetry pipenv pdm": pythonManager,
  cargo: installer("cargo", /^(?:install|add)$/),
  gem: installer("gem", /^install$/),
  "twine flit": (call) => {
    publishPackage(call);
    return UNKNOWN;
  },
  go: installer("golang", /^(?:install|get)$/),
  composer: installer("composer", /^require$/),
  "apt apt-get aptitude dnf yum zypper apk pacman brew snap flatpak port pkg dpkg rpm installer": systemPackageManager,
};
