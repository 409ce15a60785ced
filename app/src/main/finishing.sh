# shellcheck shell=bash
# The last steps in making a distribution folder, for app/assemble and app/package.

# stamp FOLDER: names the build by its content.
stamp() {
  local sum
  sum=$(cd "$1" && find . -type f ! -name build-id ! -name startup.aot -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
  echo "${sum:0:12}" >"$1/build-id"
}

# train FOLDER: has the JVM record what a daemon loads and links, which cuts a later start to a third. Sluice runs
# without that too. Machine code is left out, since the next machine may have another CPU.
train() (
  if [[ ${SLUICE_SKIP_TRAINING:-} == 1 ]]; then exit 0; fi
  home=$(mktemp -d) || exit
  trap 'rm -rf "$home"' EXIT
  options=(-XX:AOTCacheOutput=startup.aot -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching
    -Dsluice.training=true -Dsluice.warmUpRounds=2)
  SLUICE_HOME=$home SLUICE_JAVA_OPTIONS=${options[*]} "$1/bin/sluice" up --foreground &&
    install -m 644 "$home/startup.aot" "$1/lib"
)
