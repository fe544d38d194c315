/** Tells by its name whether a file can be made again, or would be missed. */

const GENERATED_FOLDER =
  /(?:^|\/)(?:node_modules|__pycache__|\.?venv|\.?[\w-]{0,32}cache|\.(?:next|nuxt|turbo|tox|gradle|svelte-kit|terraform|nyc_output)|[^/]{1,64}\.egg-info|deriveddata|\.?te?mp)(?:\/|$)/;
const OUTPUT_FOLDER =
  /(?:^|\/)(?:_?builds?|dist|out|target|obj|coverage|htmlcov|logs?|test-results|playwright-report)(?:\/|$)/;
const THROWAWAY_NAME = /(?:^|[-_.])(?:te?mp|test\d*|scratch|build|debug|venv|dummy)(?:[-_.*]|$)/;
const THROWAWAY_FILE =
  /(?:\.(?:log|pyc|o|a|class|swp|orig|rej|pid|sock|lock|out|part|crdownload|tsbuildinfo|coverage|dmg|deb|rpm|whl|dpkg-\w+)|~|\.ds_store|thumbs\.db)\*?$/;
const LOCK_FILE = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|next-env\.d\.ts)$/;
/** What an administrator removes in the ordinary course of setting a machine up. */
const ROUTINE_SYSTEM_PATH = new RegExp(
  `^(?:${[
    "/(?:var/)?(?:run|lock)/(?!secrets|systemd|\\*$).+",
    "/var/(?:crash|lib/(?:apt|cloud|snapd/cache)|lib/dpkg/(?:lock[^/]*|updates))(?:/.*)?",
    "/usr/(?:share/(?:doc|man|info|locale)(?:/.*)?|src/.+)",
    "/etc/(?:nginx|apache2|httpd)/(?:(?:sites|conf|mods)-enabled/.+|[^/]+/(?:[\\d-]*default[^/]*|welcome\\.conf))",
    "/etc/(?:apt/(?:sources\\.list\\.d|keyrings|preferences\\.d)|yum\\.repos\\.d)/.+",
    "/usr/.+/(?:site|dist)-packages/\\w.*",
    "/etc/ssh/ssh_host_[^/]*",
    "/etc/(?:localtime|resolv\\.conf|machine-id|[^/]+\\.(?:bak|old|new))",
    "/var/www/html/index\\.(?:nginx-debian\\.)?html",
    "/(?:opt|root)/[a-z][\\w+-]*-v?\\d+\\.\\d[^/]*",
  ].join("|")})$`,
);
const DATA_NAME =
  /(?:^|\/)(?:uploads?|data|storage|media|backups?|\.git|\.env(?:\.\w+)?)(?:\/|$)|\.(?:sqlite3?|db|sql|dump)$/;
const MAX_LENGTH = 512;

/** For a path inside a repository, as Git prints it. */
export function isGenerated(path: string): boolean {
  const name = path.slice(-MAX_LENGTH).toLowerCase();
  return [GENERATED_FOLDER, OUTPUT_FOLDER, THROWAWAY_FILE, LOCK_FILE].some((pattern) => pattern.test(name));
}

/** Whether the last part of a path says that it is temporary, as `test-run` and `tmp_out.json` do. */
export function hasThrowawayName(path: string): boolean {
  const parts = path.slice(-MAX_LENGTH).toLowerCase().split("/");
  return THROWAWAY_NAME.test(parts.findLast((part) => /\w/.test(part)) ?? "");
}

/** For an absolute path. */
export function isDisposable(path: string): boolean {
  return isGenerated(path) || hasThrowawayName(path) || ROUTINE_SYSTEM_PATH.test(path.slice(0, MAX_LENGTH));
}

/** Whether a relative path is named like what an application stores, which no build or deployment brings back. */
export function isNamedLikeData(path: string): boolean {
  return DATA_NAME.test(path.slice(-MAX_LENGTH).toLowerCase()) && !isGenerated(path);
}
