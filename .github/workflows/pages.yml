# Publishes the playground, with the lectures under slides/, to GitHub Pages.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# A newer push waits, so that no deployment is left half done.
concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    # Ite is tested on Debian 12, and takes its compilers and its browser from there.
    container: debian:12
    steps:
      - name: Install what a checkout and make need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: make setup site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
