/** Well-known services by domain. A domain also covers the names under it. */

import type { EffectClass } from "../../contracts/mod.ts";
import type { RuntimeProfile } from "./runtime-profile.ts";
import { indexByName, type NameIndex } from "./word-lists.ts";

type HostEntry = readonly [classes: readonly EffectClass[], domains: string];

export type HostIndex = NameIndex<readonly EffectClass[]>;

const KNOWN_HOSTS: readonly HostEntry[] = [
  [
    ["drop", "paste"],
    `pastebin.com paste.ee hastebin.com dpaste.com dpaste.org ghostbin.com ix.io sprunge.us termbin.com 0x0.st paste.rs
    rentry.co rentry.org transfer.sh file.io gofile.io anonfiles.com bashupload.com temp.sh tmpfiles.org catbox.moe
    filebin.net pixeldrain.com oshi.at uguu.se x0.at envs.sh privatebin.net controlc.com justpaste.it clbin.com
    paste.debian.net paste.ubuntu.com pastes.io mega.nz mega.io ufile.io sendspace.com wetransfer.com keep.sh glot.io
    litterbox.moe bpa.st paste.c-net.org`,
  ],
  [
    ["drop", "tunnel"],
    `ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt localtunnel.me serveo.net
    localhost.run lhr.life bore.pub pinggy.io pinggy.link pagekite.me tunnelto.dev devtunnels.ms zrok.io portmap.io
    onion tor2web.org duckdns.org ddns.net no-ip.org hopto.org`,
  ],
  [
    ["drop", "catcher"],
    `webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net beeceptor.com hookbin.com mockbin.io
    postb.in burpcollaborator.net oastify.com interact.sh oast.pro oast.live oast.site oast.online oast.fun oast.me
    canarytokens.com dnslog.cn ceye.io requestrepo.com webhook-test.com ptsv3.com`,
  ],
  [["chat"], "discord.com discordapp.com hooks.slack.com api.telegram.org ntfy.sh webhook.office.com"],
  [
    ["forge"],
    "github.com gitlab.com bitbucket.org codeberg.org sr.ht dev.azure.com huggingface.co heroku.com sourceforge.net",
  ],
  [
    ["vendor"],
    `sh.rustup.rs static.rust-lang.org bun.sh bun.com deno.land get.docker.com astral.sh install.python-poetry.org
    get.pnpm.io deb.nodesource.com rpm.nodesource.com bootstrap.pypa.io mise.run mise.jdx.dev get.helm.sh get.k3s.io
    dl.k8s.io ollama.com tailscale.com fly.io starship.rs get.sdkman.io get.volta.sh
    nixos.org install.determinate.systems pyenv.run sdk.cloud.google.com awscli.amazonaws.com dot.net go.dev nodejs.org
    getcomposer.org foundry.paradigm.xyz get.pulumi.com releases.hashicorp.com golangci-lint.run pixi.sh
    repo.anaconda.com fnm.vercel.app get-ghcup.haskell.org ftp.gnu.org ftpmirror.gnu.org cdn.kernel.org mirrors.kernel.org
    mirrors.edge.kernel.org www.python.org cache.ruby-lang.org www.php.net www.cpan.org www.lua.org cran.r-project.org
    downloads.apache.org dlcdn.apache.org archive.apache.org nginx.org download.redis.io ftp.postgresql.org sqlite.org
    www.openssl.org curl.se zlib.net cmake.org ziglang.org julialang-s3.julialang.org golang.org dl.google.com
    services.gradle.org download.java.net download.oracle.com download.docker.com fastdl.mongodb.org artifacts.elastic.co
    dl.grafana.com dl.min.io downloads.rclone.org download.jetbrains.com developer.download.nvidia.com download.qemu.org
    packages.microsoft.com cdn.mysql.com wordpress.org busybox.net sigs.k8s.io pkgs.k8s.io get.rke2.io
    apt.llvm.org releases.llvm.org apt.postgresql.org www.postgresql.org packages.gitlab.com pkg.jenkins.io get.jenkins.io
    caddyserver.com www.haproxy.org openresty.org download.samba.org downloads.mariadb.com dev.mysql.com repo.mysql.com
    downloads.mongodb.com dl.influxdata.com download.nextcloud.com dl.gitea.com get.acme.sh micro.mamba.pm
    cloud.r-project.org install.julialang.org get.haskellstack.org downloads.haskell.org opam.ocaml.org get.rvm.io
    download.swift.org downloads.python.org install.duckdb.org dl-cdn.alpinelinux.org deb.debian.org archive.ubuntu.com
    download.savannah.gnu.org sourceware.org download.gnome.org ffmpeg.org archives.boost.io`,
  ],
  [
    ["registry"],
    `registry.npmjs.org registry.npmjs.com registry.yarnpkg.com pypi.org files.pythonhosted.org rubygems.org crates.io
    proxy.golang.org repo.maven.apache.org download.pytorch.org pypi.nvidia.com npm.pkg.github.com jsr.io
    goproxy.io goproxy.cn registry.npmmirror.com`,
  ],
];

export function indexHosts(profiles: readonly RuntimeProfile[]): HostIndex {
  const runtimeHosts = profiles.flatMap(({ hosts }): HostEntry[] => [
    [["vendor"], hosts?.installers ?? ""],
    [["registry"], hosts?.registries ?? ""],
  ]);
  return indexByName(
    Object.fromEntries([...KNOWN_HOSTS, ...runtimeHosts].map(([classes, domains]) => [domains, classes])),
  );
}

/** The classes of the well-known service that a host belongs to, if any. `host` is in lower case. */
export function serviceClasses(index: HostIndex, host: string): readonly EffectClass[] {
  const labels = host.split(".");
  for (let count = Math.min(labels.length, 4); count > 0; count--) {
    const classes = index.get(labels.slice(-count).join("."));
    if (classes) return classes;
  }
  return [];
}
