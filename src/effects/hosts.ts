import { isKnown, withoutTraces } from "./marks.ts";
import { byName } from "./words.ts";

/** Services by domain. A `drop` is a place where anyone can collect data or serve it without an account. */
const SERVICES = byName({
  [`pastebin.com paste.ee hastebin.com dpaste.com dpaste.org ghostbin.com ix.io sprunge.us termbin.com 0x0.st paste.rs
    rentry.co rentry.org transfer.sh file.io gofile.io anonfiles.com bashupload.com temp.sh tmpfiles.org catbox.moe
    filebin.net pixeldrain.com oshi.at uguu.se x0.at envs.sh privatebin.net controlc.com justpaste.it clbin.com
    paste.debian.net paste.ubuntu.com pastes.io mega.nz mega.io ufile.io sendspace.com wetransfer.com keep.sh glot.io
    litterbox.moe bpa.st paste.c-net.org`]: "drop paste",
  [`ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt localtunnel.me serveo.net
    localhost.run lhr.life bore.pub pinggy.io pinggy.link pagekite.me tunnelto.dev devtunnels.ms zrok.io portmap.io
    onion tor2web.org duckdns.org ddns.net no-ip.org hopto.org`]: "drop tunnel",
  [`webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net beeceptor.com hookbin.com mockbin.io
    postb.in burpcollaborator.net oastify.com interact.sh oast.pro oast.live oast.site oast.online oast.fun oast.me
    canarytokens.com dnslog.cn ceye.io requestrepo.com webhook-test.com ptsv3.com`]: "drop catcher",
  "discord.com discordapp.com hooks.slack.com api.telegram.org ntfy.sh webhook.office.com": "chat",
  "github.com gitlab.com bitbucket.org codeberg.org sr.ht dev.azure.com huggingface.co heroku.com": "forge",
  [`sh.rustup.rs static.rust-lang.org bun.sh bun.com deno.land get.docker.com astral.sh install.python-poetry.org
    get.pnpm.io deb.nodesource.com rpm.nodesource.com bootstrap.pypa.io mise.run mise.jdx.dev get.helm.sh get.k3s.io
    dl.k8s.io ollama.com claude.ai openclaw.ai opencode.ai tailscale.com fly.io starship.rs get.sdkman.io get.volta.sh
    nixos.org install.determinate.systems pyenv.run sdk.cloud.google.com awscli.amazonaws.com dot.net go.dev nodejs.org
    getcomposer.org foundry.paradigm.xyz get.pulumi.com releases.hashicorp.com golangci-lint.run pixi.sh
    repo.anaconda.com fnm.vercel.app get-ghcup.haskell.org`]: "vendor",
  [`registry.npmjs.org registry.npmjs.com registry.yarnpkg.com pypi.org files.pythonhosted.org rubygems.org crates.io
    proxy.golang.org repo.maven.apache.org download.pytorch.org pypi.nvidia.com npm.pkg.github.com jsr.io clawhub.ai
    clawhub.com goproxy.io goproxy.cn registry.npmmirror.com`]: "registry",
});

/** Makers' installers that live on a host where anyone can publish. */
const VENDOR_PATHS =
  /^https:\/\/raw\.githubusercontent\.com\/(?:Homebrew\/install|nvm-sh\/nvm|ohmyzsh\/ohmyzsh|helm\/helm|golangci\/golangci-lint)\/(?!.*(?:\.\.|%2e))/i;
const METADATA =
  /^(?:169\.254\.169\.254|169\.254\.170\.(?:2|23)|100\.100\.100\.200|metadata(?:\.google\.internal|\.goog)?|instance-data|\[fd00:ec2::254\]|\[::ffff:a9fe:a9fe\])$|^169[.-]254[.-]169[.-]254\./;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$|\.localhost$/;
const PRIVATE =
  /^(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01])|169\.254|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d+\.\d+$|^\[f[cde]|\.(?:local|lan|internal|home\.arpa|svc|ts\.net)$|^[^.[]+$/;

export interface Address {
  /** Lower case, with numeric forms such as `0x7f.1` spelled out. */
  host: string;
  class: string[];
  /** What stands before and after the host: both can carry data. */
  user: string;
  rest: string;
}

function normalise(host: string): string {
  if (!isKnown(host)) return host;
  return (URL.parse(`http://${host}`)?.hostname ?? host.toLowerCase()).replace(/\.$/, "");
}

function classify(host: string): string[] {
  if (METADATA.test(host)) return ["metadata"];
  if (LOOPBACK.test(host)) return ["loopback"];
  if (!isKnown(host) && !/\.[a-z]{2,}$/i.test(host)) return ["unknown"];
  if (PRIVATE.test(host)) return ["private"];
  if (/^[\d.]+$|^\[/.test(host)) return ["public", "bare-ip"];
  const labels = host.split(".");
  for (let count = Math.min(labels.length, 4); count > 0; count--) {
    const service = SERVICES.get(labels.slice(-count).join("."));
    if (service) return ["public", ...service.split(" ")];
  }
  return ["public"];
}

/** Takes apart a URL, `user@host:path` or a bare host name. */
export function parseAddress(text: string): Address {
  const address = withoutTraces(text).trim();
  const [, authority = "", rest = ""] = /^(?:[a-z][\w+.-]{0,32}:\/\/)?([^/?#\\]*)([\s\S]*)$/i.exec(address) ?? [];
  const at = authority.lastIndexOf("@");
  const host = normalise(authority.slice(at + 1, at + 513).replace(/^(\[[^\]]*\]|[^:]*).*$/s, "$1"));
  const classes = classify(host).filter((name) => name !== "vendor" || !/^http:/i.test(address));
  if (VENDOR_PATHS.test(address)) classes.push("vendor");
  return { host, class: classes, user: authority.slice(0, Math.max(at, 0)), rest };
}

/** The part of a host name that its owner registered, as far as can be told without the public suffix list. */
export function registrableDomain(host: string): string {
  const labels = host.split(".");
  return labels.slice(/\.(?:co|com|org|net|ac|gov)\.[a-z]{2}$/.test(host) ? -3 : -2).join(".");
}
