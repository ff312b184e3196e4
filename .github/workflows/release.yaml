# A tag such as v1.2.3, on a commit whose pom.xml has that version, becomes a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash -euo pipefail {0}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Package
        run: scripts/package

      - name: Try the archive
        run: |
          tar -xzf target/dist/jackdaw-*64.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          cd "$RUNNER_TEMP"
          if [[ $(bin/jackdaw --version) != "jackdaw ${GITHUB_REF_NAME#v}" ]]; then
            echo "::error::The tag is not the version in pom.xml."
            exit 1
          fi
          bin/jackdaw test examples/nginx-app

      # The chart, the manifests, the library and the extension are the same everywhere, so one runner gives them.
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: ${{ matrix.runner == 'ubuntu-24.04' && 'target/dist/*' || 'target/dist/jackdaw-*-arm64*' }}
          if-no-files-found: error

      - name: Test
        if: matrix.runner == 'ubuntu-24.04'
        run: |
          # Ubuntu withholds the user namespaces in which the image is tested.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          scripts/test

  draft:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          rm SHA256SUMS
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
