# Fails a pull request unless each of its commits has a member's signature and a session.
# Make this a required check, and set three repository variables:
#   WAYMARK_REPO_ID   the RepoID that `waymark hub init` printed
#   WAYMARK_URL       where to download the Linux build of Waymark
#   WAYMARK_SHA256    its checksum
name: Provenance

# Unlike `pull_request`, this runs the base branch's copy of this file, so a pull request cannot
# edit its own check. That is safe only because its commits are fetched and never checked out or run.
on: pull_request_target

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      WAYMARK_REPO_ID: ${{ vars.WAYMARK_REPO_ID }}
      HEAD: ${{ github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Install Waymark
        env:
          URL: ${{ vars.WAYMARK_URL }}
          SHA256: ${{ vars.WAYMARK_SHA256 }}
        run: |
          mkdir "$RUNNER_TEMP/bin"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/bin/waymark" "$URL"
          echo "$SHA256  $RUNNER_TEMP/bin/waymark" | sha256sum --check
          chmod +x "$RUNNER_TEMP/bin/waymark"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Verify the commits
        run: |
          git fetch --quiet origin "$HEAD"
          waymark hub enable --sessions --repo-id "$WAYMARK_REPO_ID"
          waymark verify "origin/$GITHUB_BASE_REF..$HEAD"
