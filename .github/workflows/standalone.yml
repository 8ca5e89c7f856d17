name: Standalone builds

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: python:3.11-bookworm
      options: --privileged # the clean root needs mounts and namespaces
    steps:
      - uses: actions/checkout@v4
      - run: python packaging/launch.py test tests/packaging/test_build.py
      - run: .ci/standalone
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.tar.gz*
            dist/*.deb*
          if-no-files-found: error

  windows:
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -r packaging/requirements-build.txt
      - run: python packaging/build.py
      - name: Install it
        run: |
          $setup = (Get-Item dist/*-setup.exe).FullName
          $options = '/VERYSILENT /SUPPRESSMSGBOXES /CURRENTUSER /DIR="C:\Prostate Horizon"'
          exit (Start-Process $setup $options -Wait -PassThru).ExitCode
      - run: .ci/commands "C:/Prostate Horizon/prostate-horizon.exe"
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: |
            dist/*.zip*
            dist/*-setup.exe*
          if-no-files-found: error

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -r packaging/requirements-build.txt
      - run: python packaging/build.py
      - run: hdiutil attach dist/*.dmg -readonly -mountpoint "$RUNNER_TEMP/image"
      - run: .ci/commands "$RUNNER_TEMP/image/Prostate Horizon.app/Contents/MacOS/prostate-horizon"
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: |
            dist/*.tar.gz*
            dist/*.dmg*
          if-no-files-found: error
