# Runs an agent on a task, then publishes its commits, its conversation and its signed session.
# It needs the variables of verify.yml, and two secrets: the agent's SSH key as WAYMARK_KEY, and
# ANTHROPIC_API_KEY. Points and sessions are as public as the repository that they are pushed to.
name: Agent

on:
  workflow_dispatch:
    inputs:
      task:
        description: What the agent is to do
        required: true

permissions:
  contents: write

jobs:
  work:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Install Waymark and the agent
        env:
          URL: ${{ vars.WAYMARK_URL }}
          SHA256: ${{ vars.WAYMARK_SHA256 }}
        run: |
          mkdir "$RUNNER_TEMP/bin"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/bin/waymark" "$URL"
          echo "$SHA256  $RUNNER_TEMP/bin/waymark" | sha256sum --check
          chmod +x "$RUNNER_TEMP/bin/waymark"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
          npm install --global @anthropic-ai/claude-code
      - name: Prepare the clone
        env:
          KEY: ${{ secrets.WAYMARK_KEY }}
          WAYMARK_REPO_ID: ${{ vars.WAYMARK_REPO_ID }}
        run: |
          (umask 077 && printf '%s\n' "$KEY" > "$RUNNER_TEMP/key")
          git config user.name Claude
          git config user.email claude@example.com
          git switch --create "agent/$GITHUB_RUN_ID"
          waymark hub enable --sessions --repo-id "$WAYMARK_REPO_ID"
          waymark enable --agent claude --key "$RUNNER_TEMP/key"
      - name: Work
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          TASK: ${{ inputs.task }}
        run: printf '%s\n\nCommit your work.\n' "$TASK" | claude --print --allowedTools "Edit,Write,Bash"
      - name: Publish
        run: |
          waymark point save --agent claude
          waymark hub sync
          waymark point push --with-code
