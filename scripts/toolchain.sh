# shellcheck shell=bash disable=SC2034 # Its callers use what it sets.
# Finds the tools that a checkout needs, and installs those that are missing.
# Written for bash 3.2 and BSD tools.

# shellcheck source=scripts/provide.sh
. "${BASH_SOURCE[0]%/*}/provide.sh"

java_release=25

may_use_installed() { [[ ${JACKDAW_TOOLS:-} != cached ]]; }

sha256() {
  if has sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# use_jdk HOME  Succeeds, setting JAVA_HOME and jdk_version, if it is a JDK of our release.
use_jdk() {
  local key value
  [[ -x $1/bin/javac && -f $1/release ]] || return
  while IFS='="' read -r key _ value _; do
    if [[ $key == JAVA_VERSION && ${value%%.*} == "$java_release" ]]; then
      export JAVA_HOME=$1
      jdk_version=$value
      return 0
    fi
  done <"$1/release"
  return 1
}

use_installed_jdk() {
  local home
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* ~/{.sdkman/candidates/java,.jdks}/* \
    {~,}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    use_jdk "$home" && return
  done
  # Asking is slow, but sees through links and version managers' shims.
  has java && use_jdk "$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')"
}

need_jdk() {
  local folder=jdk-$java_release
  [[ ! -f $cache/$folder/.complete ]] && may_use_installed && use_installed_jdk && return
  provide "$folder" "JDK $java_release" "set JAVA_HOME to one" "openjdk=$java_release"
  use_jdk "$cache/$folder/lib/jvm" || fail "$cache/$folder holds no JDK: remove it and try again."
}

# Sets mvn.
need_maven() {
  local version
  if may_use_installed && has mvn && version=$(mvn -B --version 2>/dev/null) &&
    [[ $version =~ Apache\ Maven\ 3\.([89]|[1-9][0-9])\. ]]; then
    mvn=mvn
    return
  fi
  # Its one dependency is a JDK, which we have.
  provide maven Maven "put Maven 3.8 or later on the PATH" --no-deps maven=3
  mvn=$cache/maven/bin/mvn
}

# The oldest release that we support, on which one short journey runs.
need_oldest_kubernetes() {
  [[ -z ${JACKDAW_OLDEST_K8S_BIN:-} ]] || return 0
  local release=1.30.3
  provide "kubernetes-$release" "Kubernetes $release" \
    "set JACKDAW_OLDEST_K8S_BIN to a folder with its etcd, kube-apiserver, kube-controller-manager and kubectl" \
    "kubernetes-server=$release" "kubernetes-client=$release" etcd
  export JACKDAW_OLDEST_K8S_BIN=$cache/kubernetes-$release/bin
}

need_helm() {
  [[ -z ${JACKDAW_HELM_BIN:-} ]] || return 0
  provide helm-4 "Helm 4" "set JACKDAW_HELM_BIN to the program" kubernetes-helm=4
  export JACKDAW_HELM_BIN=$cache/helm-4/bin/helm
}

# Mozilla's roots, as conda-forge packages them. They are fetched again each month, since roots are withdrawn.
need_public_roots() {
  [[ -z ${JACKDAW_PUBLIC_ROOTS:-} ]] || return 0
  local folder
  folder=public-roots-$(date -u +%Y-%m)
  provide "$folder" "the public root certificates" "set JACKDAW_PUBLIC_ROOTS to a PEM file of them" ca-certificates
  export JACKDAW_PUBLIC_ROOTS=$cache/$folder/ssl/cacert.pem
}

# 5.1 is the version that Argo CD embeds.
need_lua() {
  [[ -z ${JACKDAW_LUA_BIN:-} ]] || return 0
  provide lua-5.1 "Lua 5.1" "set JACKDAW_LUA_BIN to the program" lua=5.1
  export JACKDAW_LUA_BIN=$cache/lua-5.1/bin/lua
}

# conda-forge's prometheus has no promtool, so Debian's is unpacked, which needs no root. Where
# that cannot be done, the tests that need it skip.
need_promtool() {
  [[ -z ${JACKDAW_PROMTOOL_BIN:-} ]] || return 0
  local program=$cache/promtool/promtool
  if may_use_installed && has promtool; then
    program=$(command -v promtool)
  elif [[ ! -x $program ]] && has apt-get; then
    with_lock "$cache/promtool.lock" unpack_promtool "${program%/*}"
  fi
  if [[ -x $program ]]; then
    export JACKDAW_PROMTOOL_BIN=$program
  else
    say "promtool is missing, so the alerts go unchecked: put it on the PATH, or set JACKDAW_PROMTOOL_BIN."
  fi
}

# Later releases of Debian give it a package of its own.
unpack_promtool() (
  [[ ! -x $1/promtool ]] && mkdir -p "$1/unpacking" && cd "$1/unpacking" || return 0
  say "Installing promtool into $1 (once)..."
  # With package lists of its own, since a new machine may have none.
  apt=(apt-get -qq -o "Dir::State::Lists=$PWD" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  { "${apt[@]}" update && { "${apt[@]}" download promtool 2>/dev/null || "${apt[@]}" download prometheus; }; } </dev/null >&2 &&
    dpkg-deb --extract ./*.deb . && mv usr/bin/promtool "$1" || true
  rm -rf "$1/unpacking"
)

# Sets JACKDAW_CHROMIUM_BIN and JACKDAW_CHROMEDRIVER_BIN. conda-forge has no Chromium, so Debian's is
# unpacked, which needs no root. Where that cannot be done, the tests that need a browser skip.
need_chromium() {
  local folder=$cache/chromium
  if [[ ${JACKDAW_CHROMIUM_BIN:-} ]]; then
    : "${JACKDAW_CHROMEDRIVER_BIN:=$(command -v chromedriver)}"
  elif may_use_installed && has chromium && has chromedriver; then
    JACKDAW_CHROMIUM_BIN=$(command -v chromium) JACKDAW_CHROMEDRIVER_BIN=$(command -v chromedriver)
  else
    [[ -f $folder/.complete ]] || ! has apt-get || with_lock "$folder.lock" unpack_chromium "$folder"
    if [[ ! -f $folder/.complete ]]; then
      say "Chromium is missing, so the web pages go untested: put chromium and chromedriver on the PATH," \
        "or set JACKDAW_CHROMIUM_BIN and JACKDAW_CHROMEDRIVER_BIN."
      return 0
    fi
    JACKDAW_CHROMIUM_BIN=$folder/chromium JACKDAW_CHROMEDRIVER_BIN=$folder/chromedriver
  fi
  export JACKDAW_CHROMIUM_BIN JACKDAW_CHROMEDRIVER_BIN
}

unpack_chromium() (
  [[ ! -f $1/.complete ]] && rm -rf "$1" && mkdir -p "$1"/unpacking/{archives,lists}/partial && cd "$1/unpacking" || return 0
  say "Installing Chromium into $1 (once)..."
  # apt is told that nothing is installed, so the result does not depend on this machine's libraries.
  : >status
  apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State::status=$PWD/status" -o Debug::NoLocking=true)
  {
    "${apt[@]}" update &&
      "${apt[@]}" install --download-only --no-install-recommends chromium chromium-driver fonts-dejavu-core &&
      rm archives/libc6_*.deb && # It must match the machine's loader.
      printf '%s\0' archives/{chromium,fonts-,lib,zlib}*.deb | xargs -0 -I{} dpkg-deb --extract {} "$1" &&
      wrap_chromium "$1" && chromium_draws_text "$1" && : >"$1/.complete"
  } </dev/null >&2 || true
  rm -rf "$1/unpacking"
)

# The launchers give the two programs the unpacked libraries and font.
wrap_chromium() {
  local program libraries
  libraries=$(printf '%s:' "$1"/{,usr/}lib/*-linux-*/ "$1"/usr/lib/*-linux-*/pulseaudio)
  echo '<fontconfig><dir prefix="relative">usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>' \
    >"$1/fonts.conf"
  for program in chromium chromedriver; do
    printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q FONTCONFIG_FILE=%q exec %q "$@"\n' \
      "${libraries%:}" "$1/fonts.conf" "$1/usr/lib/chromium/$program" >"$1/$program"
    chmod +x "$1/$program"
  done
}

chromium_draws_text() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage "--user-data-dir=$1/unpacking/profile")
  local page='data:text/html,<b id=b>x</b><script>document.title="drawn:"+(b.offsetWidth>0)</script>'
  [[ $(id -u) != 0 ]] || flags+=(--no-sandbox)
  "$1/chromedriver" --version >/dev/null &&
    [[ $(timeout 120 "$1/chromium" "${flags[@]}" --dump-dom "$page" 2>log) == *drawn:true* ]] && return
  say "The unpacked Chromium does not start:" && tail -n 5 log
  return 1
}

need_console_types() {
  need_npm_packages console/src/test/types "TypeScript, which checks the console's page"
  export JACKDAW_CONSOLE_TYPES=$npm_folder
}

need_linters() {
  [[ -z ${JACKDAW_LINTERS_BIN:-} ]] || return 0
  provide linters "actionlint and ShellCheck" "set JACKDAW_LINTERS_BIN to a folder with both" actionlint=1 shellcheck
  export JACKDAW_LINTERS_BIN=$cache/linters/bin
}

# The image's test runs it without a container engine.
need_bubblewrap() {
  [[ -z ${JACKDAW_BWRAP_BIN:-} && $OSTYPE == linux* ]] || return 0
  provide bubblewrap Bubblewrap "set JACKDAW_BWRAP_BIN to the program" bubblewrap
  export JACKDAW_BWRAP_BIN=$cache/bubblewrap/bin/bwrap
}

# The tests of client certificates take their keys from it. macOS's openssl is another program.
need_openssl() {
  [[ $(openssl version 2>/dev/null) != OpenSSL\ [3-9].* ]] || return 0
  provide openssl-3 "OpenSSL 3" "put it on the PATH" openssl=3
  export PATH=$cache/openssl-3/bin:$PATH
}

need_neovim() {
  [[ -z ${JACKDAW_NVIM_BIN:-} ]] || return 0
  provide neovim-0.12 "Neovim 0.12" "set JACKDAW_NVIM_BIN to the program" nvim=0.12
  export JACKDAW_NVIM_BIN=$cache/neovim-0.12/bin/nvim
}

need_node() {
  local version
  if may_use_installed && has npm && version=$(node --version 2>/dev/null) && [[ $version =~ ^v[2-9][0-9]\. ]]; then
    JACKDAW_NODE_BIN=$(command -v node)
  else
    provide node-22 "Node.js 22" "put Node.js 20 or later on the PATH" nodejs=22
    JACKDAW_NODE_BIN=$cache/node-22/bin/node
  fi
  export JACKDAW_NODE_BIN
}

# need_npm_packages SOURCE WHAT  Sets npm_folder, which has the node_modules of SOURCE's lock file.
need_npm_packages() {
  need_node
  npm_folder=$cache/${1##*/}-$(cksum <"$1/package-lock.json" | cut -d' ' -f1)
  [[ -f $npm_folder/.complete ]] || with_lock "$npm_folder.lock" install_npm_packages "$@"
}

install_npm_packages() {
  [[ ! -f $npm_folder/.complete ]] || return 0
  mkdir -p "$npm_folder" && cp "$1"/package{,-lock}.json "$npm_folder"
  say "Installing $2 into $npm_folder (once)..."
  (cd "$npm_folder" && PATH=${JACKDAW_NODE_BIN%/*}:$PATH npm ci --ignore-scripts --no-audit --no-fund --loglevel=error) \
    </dev/null >&2 || fail "could not install $2: see the errors above."
  : >"$npm_folder/.complete"
}

# The composition function that tests and the benchmark call, with the SDKs that they compare against.
need_test_function() {
  need_npm_packages e2e/src/test/function "Crossplane's and TypeSafe's SDKs"
  with_lock "$npm_folder.lock" cp e2e/src/test/function/*.mjs "$npm_folder"
  export JACKDAW_TEST_FUNCTION=$npm_folder/function.mjs
}
