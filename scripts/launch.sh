# shellcheck shell=bash
# Starts the program, from a checkout or an archive. Needs provide.sh.
# APP is a folder with jackdaw.jar, its libraries and the JVM's options.

# train JAVA-HOME APP CACHE [JVM-OPTION...]  Records an ahead-of-time cache. Run at a checkout's root.
train() {
  "$1/bin/java" "@$2/jvm.options" "-XX:AOTCacheOutput=$3" "${@:4}" \
    -cp "$2/jackdaw.jar" dev.jackdaw.cli.Training </dev/null
}

# launch JAVA-HOME APP CACHE ARGUMENT...  Becomes the program, so that signals reach it.
launch() {
  local java=$1/bin/java app=$2 aot=$3 options=("@$2/jvm.options")
  shift 3
  case " $* " in
    *" --help "* | *" -h "*) ;;
    " demo "* | " sandbox "*) need_kubernetes ;;
  esac
  case ${1:-} in
    # A short run that only computes would spend a tenth of its time growing a small heap.
    validate | lint | render | test | diff | lsp) options+=(-Xms128m) ;;
    controller)
      options+=("@$app/controller.options")
      export MALLOC_ARENA_MAX=1 # Or glibc would keep free memory apart for each busy thread.
      ;;
  esac
  [[ ! -s $aot ]] || options+=("-XX:AOTCache=$aot")
  # The JVM reads file names in the locale's encoding, and containers seldom have a locale.
  [[ $OSTYPE != linux* ]] || export LC_ALL=C.UTF-8
  exec "$java" "${options[@]}" -cp "$app/jackdaw.jar" dev.jackdaw.cli.Jackdaw "$@"
}
