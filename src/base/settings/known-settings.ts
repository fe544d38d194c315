/** Every setting that secops reads. `doctor` checks names against this list, and the manual's table is made from it. */

type SettingName = `SECOPS_${string}`;

interface SettingDescription {
  meaning: string;
  default?: string;
  /** It is needed before, or without, the settings files, so it works only in the environment. */
  environmentOnly?: true;
}

export const SETTINGS_BY_TOPIC: Record<string, Record<SettingName, SettingDescription>> = {
  General: {
    SECOPS_DATA_DIR: {
      meaning: "The data folder",
      default: "`$XDG_DATA_HOME/secops`, else `~/.local/share/secops`",
      environmentOnly: true,
    },
    SECOPS_COMMAND: {
      meaning: "The program's name in the commands that it suggests",
      default: "`secops`",
      environmentOnly: true,
    },
    SECOPS_WORKSPACE: { meaning: "The workspace of the ontology that is written and served", default: "`default`" },
    SECOPS_HOMES: { meaning: "Other users' home folders to search. A path that ends in `/*` means every folder in it" },
    SECOPS_DEMO_HOME: {
      meaning:
        "A made-up home, relative to the data folder, that is used in place of yours. `demo` sets it in its own `secops.env`",
    },
  },
  Retention: {
    SECOPS_RETAIN_EVENTS: { meaning: "How long events and replay files are kept", default: "`90d`" },
    SECOPS_RETAIN_LOGS: { meaning: "How long the logs of `daily` are kept", default: "`90d`" },
    SECOPS_RETAIN_REPORTS: { meaning: "How long timestamped reports are kept", default: "`90d`" },
    SECOPS_RETAIN_HISTORY: {
      meaning: "How long the ontology's history, model results and a former SIEM's delivery records are kept",
      default: "`365d`",
    },
  },
  "Server and edge": {
    SECOPS_READ_TOKEN: { meaning: "Tokens that may read" },
    SECOPS_INTELLIGENCE_TOKEN: { meaning: "Tokens that may read risk" },
    SECOPS_BRIDGE_TOKEN: { meaning: "Tokens that may sync records and act as a runner" },
    SECOPS_OPERATOR_TOKEN: { meaning: "Tokens that may triage, queue commands, and change cases and actions" },
    SECOPS_INGEST_TOKEN: {
      meaning: "Tokens that may send OTLP to `serve` and `daemon`, and do nothing else. The intake is off without one",
    },
    SECOPS_RATE_LIMIT: {
      meaning: "Requests a minute for each token, counted in each process. 0 means no limit",
      default: "6000",
    },
    SECOPS_ALLOWED_HOSTS: {
      meaning: "Host names that `serve` accepts besides loopback and `--host`, such as a proxy's",
    },
    SECOPS_LEASE_SECONDS: { meaning: "How long a runner's claim on a command lasts unless renewed", default: "60" },
  },
  Runner: {
    SECOPS_EDGE_URL: { meaning: "The edge to report to. Without it, nothing is sent" },
    SECOPS_EDGE_TOKEN: { meaning: "One of the edge's bridge tokens, as `label:token` if the edge lists it so" },
    SECOPS_RUNNER_NAME: {
      meaning: "This machine's name in the fleet",
      default: "The token's label, else the host name and six characters of the store's asset key",
    },
  },
  Collectors: {
    SECOPS_COLLECTORS: { meaning: "The collectors to run: any of `inventory`, `osv`, `kev`, `epss`, `npm` and `pypi`" },
    SECOPS_INVENTORY_PATHS: { meaning: "The projects to inventory" },
    SECOPS_OSV_ECOSYSTEMS: {
      meaning:
        "Any of `npm`, `PyPI`, `Go`, `Maven`, `crates.io`, `RubyGems`, `NuGet`, `Packagist`, `Hex`, `Pub` and `GitHub Actions`",
      default: "`npm`, `PyPI` and those in the inventory",
    },
    SECOPS_OSV_URL: { meaning: "OSV's exports", default: "`https://storage.googleapis.com/osv-vulnerabilities`" },
    SECOPS_KEV_URL: {
      meaning: "CISA's KEV catalogue. A URL without a file name gets the default's",
      default: "`https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json`",
    },
    SECOPS_EPSS_URL: {
      meaning: "FIRST's EPSS scores. A URL without a file name gets the default's",
      default: "`https://epss.empiricalsecurity.com/epss_scores-current.csv.gz`",
    },
    SECOPS_NPM_URL: { meaning: "The npm registry, for release watch", default: "`https://registry.npmjs.org`" },
    SECOPS_PYPI_URL: { meaning: "The Python package index, for release watch", default: "`https://pypi.org`" },
  },
  Actions: {
    SECOPS_APPROVAL_TTL: { meaning: "How long an approval lasts, from `1s` to `365d`", default: "`24h`" },
    SECOPS_REQUIRE_SECOND_APPROVER: {
      meaning: "Whether the approver's name must differ from the proposer's, ignoring letter case",
      default: "`false`",
    },
    SECOPS_PUBLICATION_DIR: {
      meaning: "Where `publish` writes records",
      default: "`publications/` in the data folder",
    },
    SECOPS_DISCLOSURE_URL: { meaning: "The webhook that `disclose` posts to: https, or http on loopback" },
    SECOPS_DISCLOSURE_TIMEOUT: { meaning: "Seconds to wait for that webhook, up to 300", default: "15" },
    SECOPS_DISCLOSURE_DIR: { meaning: "Where `disclose` writes reports", default: "`disclosures/` in the data folder" },
    SECOPS_SANDBOX_COMMAND: { meaning: "The command that `run_artifact` hands a file to" },
  },
  Guard: {
    SECOPS_GUARD_MODE: { meaning: "`observe`, `ask` or `block`", default: "`observe`" },
    SECOPS_GUARD_SEVERITY: { meaning: "The lowest severity that the mode applies to", default: "`HIGH`" },
    SECOPS_GUARD_FAIL_CLOSED: {
      meaning: "Whether a fault in the guard blocks the call, in any mode",
      default: "`false`",
    },
  },
  "Chat bridge": {
    SECOPS_BRIDGE_PUBLIC_URL: { meaning: "The base URL that Twilio calls, with any path that the proxy strips" },
    SECOPS_CHAT_AUTH_TOKEN: { meaning: "The Twilio account's auth token" },
    SECOPS_CHAT_SIGNING_TOKEN: {
      meaning: "The shared key, if the account signs with HMAC-SHA256",
      default: "The auth token",
    },
    SECOPS_CHAT_ALLOWED_SENDERS: {
      meaning: "Who may ask: numbers with `+` and a country code, or business-scoped user IDs. `whatsapp:` is optional",
      default: "No one",
    },
    SECOPS_ALLOW_UNSIGNED: { meaning: "`1`, and no other value, skips the signature, sender and replay checks" },
  },
  "SIEM and notifications": {
    SECOPS_SIEM_URL: { meaning: "The full URL of a Splunk HTTP Event Collector" },
    SECOPS_SIEM_TOKEN: { meaning: "Sent as `Authorization: Splunk TOKEN`" },
    SECOPS_SIEM_FORMAT: { meaning: "`json` or `ocsf`", default: "`json`" },
    SECOPS_NOTIFY_URL: { meaning: "A webhook for alerts. It is treated as a secret, and never printed or stored" },
    SECOPS_NOTIFY_FORMAT: { meaning: "`slack`, `discord`, `ntfy` or `json`", default: "Chosen by the URL's host" },
  },
  Model: {
    SECOPS_MODEL_URL: {
      meaning: "An OpenAI-compatible endpoint: its base, or the full `/chat/completions` URL. A bare host gets `/v1`",
    },
    SECOPS_MODEL_NAME: { meaning: "The model to ask for" },
    SECOPS_MODEL_TOKEN: { meaning: "Sent as a bearer token" },
    SECOPS_MODEL_TIMEOUT: { meaning: "Seconds, or a duration such as `5m`, up to an hour", default: "120" },
  },
  "Containers and tests": {
    SECOPS_USER: { meaning: "The container's user. Only `compose.yaml` reads it", environmentOnly: true },
    SECOPS_CHROMIUM: {
      meaning: "The browser that tests use",
      default: "Chromium on the `PATH`",
      environmentOnly: true,
    },
    SECOPS_TEST_BINARY: { meaning: "A compiled binary for the deployment tests to try", environmentOnly: true },
  },
};

const SETTINGS = Object.values(SETTINGS_BY_TOPIC).flatMap((settings) => Object.entries(settings));

export const KNOWN_SETTINGS = SETTINGS.map(([name]) => name as SettingName);

export const ENVIRONMENT_ONLY = SETTINGS.filter(([, setting]) => setting.environmentOnly).map(([name]) => name);
