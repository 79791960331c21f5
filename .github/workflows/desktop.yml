name: Desktop apps

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # onnxruntime has no build for Intel Macs.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      ONNXRUNTIME_NODE_INSTALL: skip
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # This is also the Node that the app carries.
      - uses: actions/setup-node@v4
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      # The desktop tests skip themselves without the binary, so its absence must fail here.
      - run: npx --no install-electron
      - name: Test the Electron window
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} npx playwright test desktop
      - run: npm run dist
      - name: Run an experiment with the packaged app's own Node
        run: node scripts/check-install.js app
      - uses: actions/upload-artifact@v4
        with:
          name: multi2-lab-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
          if-no-files-found: error
