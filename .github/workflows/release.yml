# Pushing the tag vX.Y.Z publishes one tarball to npm and to GitHub Releases, and tags the Action as action-vX.Y.Z.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

jobs:
  # Dependencies run only in this job, which can publish nothing.
  pack:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag is the package's version
        run: test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      - run: npm ci
      - run: npm test
      # Provenance requires the package to name the repository that built it.
      - run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      # The tarball then holds the build that was tested, and npm has no script to warn of when it is installed.
      - run: npm pkg delete scripts
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: skillsum-*.tgz

  publish:
    needs: pack
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - name: Publish to npm as a trusted publisher
        run: npm publish ./skillsum-*.tgz --provenance --access public --ignore-scripts
      - name: Publish to GitHub Releases
        run: gh release create "$GITHUB_REF_NAME" skillsum-*.tgz --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Tag the Action with the tarball's bundle
        run: |
          tar -xzf skillsum-*.tgz --strip-components=1 package/dist
          git add --force dist
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Bundle the Action for $GITHUB_REF_NAME"
          git tag "action-$GITHUB_REF_NAME"
          git push origin "action-$GITHUB_REF_NAME"
