import { resolve } from "pathe";
import { refusal } from "../../errors.ts";
import { findRepository } from "../../git/discover.ts";
import { openHub } from "../../hub/hub.ts";
import { CHECKS } from "../../provenance/verify.ts";
import { verify } from "../../verbs/provenance/verify.ts";
import { command } from "../command.ts";
import { choice, json, text } from "../flags.ts";
import { conclusionOf, describeVerification, verificationMarkdown } from "./verify_text.ts";

export default command({
  args: "RANGE",
  flags: {
    repoId: text("ID", "The RepoID to expect (default: WAYMARK_REPO_ID, else the remote's pin)"),
    skip: choice(CHECKS, "Leave one of the two checks out"),
    format: choice(["text", "markdown"], "How to print the result"),
    summary: text("FILE", "Append a Markdown summary to FILE (default: GITHUB_STEP_SUMMARY)"),
    json,
  },
  details:
    "Each commit needs a member's SSH signature, and one `Session:` trailer whose session\n" +
    "says that it produced the commit. RANGE is BASE..HEAD, COMMIT^! for one commit, or a\n" +
    "revision for its whole history. Exits with 3 if any commit fails.",
  example:
    "waymark verify origin/main..HEAD --repo-id SHA256:uPHtrtbp5Pi++/nNoJu5g64eYs0PgrULnh5m+T253cI",
  async run({ args: [range], flags, context, terminal }) {
    using repo = findRepository(context.cwd, context.env);
    using hub = openHub(repo, context);
    const repoId = flags.repoId ?? (context.env.WAYMARK_REPO_ID || undefined);
    const result = await verify({ hub }, { range, repoId, skip: flags.skip && [flags.skip] });

    const markdown = flags.format === "markdown";
    terminal.show(result, flags.json, markdown ? verificationMarkdown : describeVerification);
    const summary = flags.summary ?? context.env.GITHUB_STEP_SUMMARY;
    if (summary) {
      Deno.writeTextFileSync(resolve(context.cwd, summary), verificationMarkdown(result), {
        append: true,
      });
    }
    if (!result.ok) throw refusal(conclusionOf(result));
  },
});
