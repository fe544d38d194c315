/** The files that list dependencies in a format that we do not read. They are named, so that silence is not taken for a pass. */

const KINDS: [kind: string, fileName: RegExp][] = [
  ["a Python lockfile", /^(?:pipfile\.lock|pdm\.lock|pixi\.lock|.*conda-lock\.ya?ml|requirements.*\.lock)$/],
  ["a Conda environment", /^environment\.ya?ml$/],
  ["a JavaScript lockfile", /^(?:deno\.lock|shrinkwrap\.yaml|vlt-lock\.json|jspm\.lock)$/],
  [
    "a Gradle or Maven file",
    /^(?:pom\.xml|.*\.lockfile|verification-metadata\.xml|.*\.versions\.toml|maven_install\.json)$/,
  ],
  [
    "a .NET dependency file",
    /^(?:packages\.(?:.*\.)?lock\.json|packages\.config|paket\.lock|directory\.packages\.props|.*\.deps\.json)$/,
  ],
  ["a Swift or Objective-C lockfile", /^(?:package\.resolved|podfile\.lock|cartfile\.resolved)$/],
  ["a Dart lockfile", /^pubspec\.lock$/],
  ["an Elixir or Erlang lockfile", /^(?:mix|rebar)\.lock$/],
  ["a Go workspace or an old Go lockfile", /^(?:go\.work|gopkg\.lock|glide\.lock|godeps\.json)$/],
  ["a Haskell lockfile", /^(?:cabal\.project\.freeze|stack\.yaml\.lock)$/],
  ["a C or C++ dependency file", /^(?:conan\.lock|vcpkg\.json)$/],
  [
    "a Perl, D, Zig or OCaml lockfile",
    /^(?:cpanfile\.snapshot|dub\.selections\.json|build\.zig\.zon|.*\.opam\.locked)$/,
  ],
  ["a Julia or Gleam manifest", /^(?:julia)?manifest(?:-v[\d.]+)?\.toml$/],
  ["an SBOM that is not JSON", /(?:^|[._-])(?:s?bom|cdx|cyclonedx|spdx)\.(?:xml|ya?ml|rdf)$|\.spdx$/],
  ["a lockfile", /.\.(?:lock|lockb|locked)$|[._-]lock(?:file)?\.(?:json|jsonc|ya?ml|toml|hcl|txt)$/],
];

/** What kind of dependency file this name stands for, if any. */
export function describeOtherLockfile(name: string): string | undefined {
  const lower = name.toLowerCase();
  return KINDS.find(([, fileName]) => fileName.test(lower))?.[0];
}
