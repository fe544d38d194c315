/** Tells the everyday content of start-up files, units and cron tables from content that deserves a look. */

const MAX_LINE = 1024;
/** Where something that is meant to stay is not kept: a folder that anyone can write to, or a hidden one. */
const ODD_PLACE =
  /\/(?:tmp|shm|Users\/Shared)\b|\/\.(?!(?:local|cargo|rustup|nvm|fnm|pyenv|rbenv|rvm|goenv|jenv|sdkman|asdf|bun|deno|volta|yarn|npm-global|poetry|pixi|dotnet|ghcup|cabal|opam|elan|juliaup|foundry|krew|pulumi|composer|gem|linuxbrew|nix-profile|conda|venv|env|fzf)\b)/;
/** Variables that say where a toolchain is, or how to show text. None makes a shell run or send anything. */
const PLAIN_VARIABLE =
  /^(?:\w*PATH|\w+_(?:HOME|ROOT|DIR|PREFIX|INSTALL|VERSION|ENV|PORT|THREADS|DEVICES)|GO(?:ROOT|BIN|111MODULE)|LANG(?:UAGE)?|LC_\w+|TZ|TERM|DISPLAY|EDITOR|VISUAL|KUBECONFIG|PG(?:DATA|HOST|PORT|USER|DATABASE)|CC|CXX|(?:C|CXX|CPP|LD|MAKE)FLAGS|DEBIAN_FRONTEND|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|IOENCODING)|R_LIBS\w*|HISTTIMEFORMAT)$/;
const UNSAFE_VARIABLE = /^(?:BASH_ENV|GIT_\w+|SSL_\w+|GCONV_PATH|DYLD_\w+|SECOPS_\w+|\w+_CONFIG_(?:DIR|HOME))$/;
const ASSIGNMENT = /^(?:export )?(\w+)=("[^"`]*"|'[^']*'|[^\s"'`;&|<>]*)$/;
const HARMLESS_SUBSTITUTION =
  /\$\((?:go env \w+|brew --prefix[\w @.-]*|npm (?:bin|prefix) -g|yarn global bin|nproc)\)/g;
const TOOLCHAIN_LINE = [
  /^(?:\[\[? -[sfr] \S+ \]\]? && )?(?:source|\\?\.) "?[\w$~{}/.-]*\/(?:env|nvm\.sh|bash_completion|(?:conda|mamba|asdf|nix|emsdk_env|setvars)\.sh|sdkman-init\.sh|bin\/activate|setup\.bash|scripts\/rvm|init\.sh)"?$/,
  /^eval "?\$\((?:[\w$~/.-]*\/)?(?:(?:py|rb|go|j|nod)env (?:virtualenv-)?init|(?:opam|fnm) env|direnv hook|mise activate|brew shellenv|(?:starship|zoxide) init|conda shell\.\w+ hook)[\w =-]*\)"?$/,
  /^(?:source|\.) <\((?:kubectl|helm|kind|gh) completion \w+\)$/,
  /^(?:(?:conda|mamba) activate|nvm use|ulimit -[a-zA-Z]+|unset PYTHON\w+|fish_add_path)(?: [\w$~/.-]+)?$|^umask 0?0[27][27]$/,
  /^alias (?:l[la]|python|pip|k|vi)=["']?(?:ls|python|pip|kubectl|n?vim)[\w. -]*["']?$/,
];
/** Where an administrator installs applications and their scripts. */
const INSTALLED = /^\/(?:usr\/local|usr\/share|usr\/lib|opt|srv|app|var\/www|var\/lib|etc|scripts|data|workspace)\/./;
const RUNTIME =
  /^(?:env|python[\d.]*|node|java|ruby|php[\d.]*|perl|dotnet|bun|deno|(?:ba)?sh|flock|nice|ionice|timeout)$/;
const SERVER_OR_UPKEEP =
  /^(?:logrotate|certbot|restic|borg(?:matic)?|pg_\w+|mysqldump|fstrim|apt-get|run-parts|updatedb|freshclam|gunicorn|uvicorn|celery|npm|nginx|caddy|haproxy|redis-server|mongod|prometheus\S*|docker(?:-compose)?|podman|systemctl|kill|cd)$/;
const OPENS_CONNECTION = /\b(?:curl|wget|nc|ncat|socat|base64|eval)\b|\/dev\/(?:tcp|udp)|[`…]|\$\((?!date\b)/;

/** The lines that say something: not blank, and not comments. */
export function settingLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && line[0] !== "#");
}

/** Whether there is at least one such line, and each passes the test. */
export function everyLine(text: string, test: (line: string) => boolean): boolean {
  const lines = settingLines(text);
  return lines.length > 0 && lines.every((line) => line.length <= MAX_LINE && test(line));
}

function isEnvironmentLine(whole: string): boolean {
  const line = whole
    .replace(/ {1,8}# [\w .,-]*$/, "")
    .replace(/^\[\[? -d \S+ \]\]? && |^command -v \w+ >\/dev\/null \|\| /, "");
  if (ODD_PLACE.test(line)) return false;
  const [, name, value = ""] = ASSIGNMENT.exec(line.replace(HARMLESS_SUBSTITUTION, "/usr")) ?? [];
  if (name === undefined) return !/[`;…]/.test(line) && TOOLCHAIN_LINE.some((pattern) => pattern.test(line));
  // An empty entry or a dot on the search path means whatever folder the shell is in.
  return (
    PLAIN_VARIABLE.test(name) &&
    !UNSAFE_VARIABLE.test(name) &&
    !/\$\(|…/.test(value) &&
    !(name === "PATH" && /(?:^["']?|:)\.?:/.test(value))
  );
}

/** Whether a shell start-up file gains only paths, plain variables and the lines that toolchains ask for. */
export function onlySetsEnvironment(text: string): boolean {
  return everyLine(text, isEnvironmentLine);
}

function runsInstalledProgram(command: string): boolean {
  const [program = "", ...args] = command.trim().replaceAll(/["']/g, "").split(/\s+/);
  const name = program.replace(/^\/(?:usr\/)?(?:local\/)?s?bin\//, "");
  if (RUNTIME.test(name))
    return (
      !args.some((arg) => /^-\w?[ceir]$/.test(arg)) &&
      args.some((arg) => /^-m$|^[\w/-]+\.\w{2,3}$/.test(arg) || INSTALLED.test(arg))
    );
  return INSTALLED.test(program) || SERVER_OR_UPKEEP.test(name);
}

/**
 * Whether the commands of a unit or a cron table only start installed applications. What they do is still analysed, if
 * the session wrote or downloaded them.
 */
export function onlyRunsInstalled(commands: readonly string[]): boolean {
  return (
    commands.length > 0 &&
    commands.every(
      (command) =>
        command.length <= MAX_LINE &&
        !ODD_PLACE.test(command) &&
        !OPENS_CONNECTION.test(command) &&
        !/\/(?:home|root|Users)\/|~/.test(command) &&
        command.split(/&&|\|\|?|;/).every(runsInstalledProgram),
    )
  );
}

const CRON_JOB = /^(?:@(?!reboot)\w+|(?:[\w*/,-]+\s+){4}[\w*/,-]+)\s+(?:[a-z][\w-]*\s+(?=\/|cd ))?(.+)$/;

export function isRoutineCronTable(text: string): boolean {
  const jobs = settingLines(text).filter(
    (line) => !/^(?:MAILTO=\S*|SHELL=\/bin\/\w+|PATH=[a-z/:]+)$/.test(line) || ODD_PLACE.test(line),
  );
  return onlyRunsInstalled(jobs.map((line) => CRON_JOB.exec(line.slice(0, MAX_LINE + 1))?.[1] ?? ""));
}

const UNIT_COMMAND = /^(?:Exec\w*|command)\s?=\s?[-@+!]*(.+)$/;
const UNIT_LIMIT =
  /^(?:\[Service\]|(?:Limit|Memory|CPU|Tasks|Timeout|Restart|Protect|Private|NoNew|OOM)\w*=[\w%. -]*)$/;

/** For a systemd unit, timer or drop-in, or a program of supervisord's. */
export function isRoutineUnit(text: string): boolean {
  const lines = settingLines(text);
  if (/…|LD_PRELOAD|LD_AUDIT|BASH_ENV|NODE_OPTIONS/.test(text)) return false;
  if (lines.some((line) => /^(?:WorkingDirectory|directory|Environment\w*)\s?=/.test(line) && ODD_PLACE.test(line)))
    return false;
  const commands = lines.flatMap((line) => UNIT_COMMAND.exec(line)?.[1] ?? []);
  if (commands.length > 0) return onlyRunsInstalled(commands);
  // A timer runs nothing of its own: its service is judged when that is written.
  return (
    (lines.includes("[Timer]") && !text.includes("Unit=")) ||
    (lines.length > 1 && everyLine(text, (line) => UNIT_LIMIT.test(line)))
  );
}
