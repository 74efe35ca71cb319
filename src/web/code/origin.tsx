import type { FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import type { Why } from "../../verbs/provenance/why.ts";
import { Badge } from "../parts/boxes.tsx";
import { MemberLink, SessionLink } from "../parts/links.tsx";
import { Prompt } from "../parts/prose.tsx";
import { eventPath } from "../points/conversation.tsx";
import type { View } from "../site.ts";

const SHOWN_OF_A_PROMPT = 600;

/** The prompt behind a commit, and whether a member signed it or it is only recorded. */
export const Origin: FC<{ view: View; why: Why }> = (
  { view, why: { prompt, sessions, points } },
) => {
  if (!prompt && sessions.length + points.length === 0) {
    return <p class="meta">No session or Point names this commit.</p>;
  }
  const isLong = prompt && prompt.text.length > SHOWN_OF_A_PROMPT;
  return (
    <>
      {prompt && (
        <Prompt text={isLong ? `${prompt.text.slice(0, SHOWN_OF_A_PROMPT)}…` : prompt.text} />
      )}
      {prompt && (
        <div class="line meta">
          {prompt.signer
            ? (
              <>
                <Badge tone="good">signed</Badge>
                <span>
                  by <MemberLink view={view} id={prompt.signer.fingerprint} />
                </span>
              </>
            )
            : <Badge tone="soft">recorded, not signed</Badge>}
        </div>
      )}
      <div class="line meta">
        {sessions.map(({ session, found, produced }) => (
          <span>
            {found ? <SessionLink view={view} id={session} /> : "a session that is not here"}
            {found && produced === null && ", which does not claim this commit"}
          </span>
        ))}
        {points.map(({ id }) => (
          <a href={eventPath(view, id, prompt?.point === id ? prompt.event : null)}>
            Point <code>{short(id)}</code>
          </a>
        ))}
      </div>
    </>
  );
};
