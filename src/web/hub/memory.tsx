import type { Page } from "../layout.tsx";
import { Badge, Empty, List } from "../parts/boxes.tsx";
import { SessionLink } from "../parts/links.tsx";
import { counted } from "../parts/words.tsx";
import type { View } from "../site.ts";

/** What sessions have learned, with the sessions that said so. */
export async function memoryPage(view: View): Promise<Page> {
  const { entries, sessions } = await view.workspace.hub.memory();
  const distilled = counted(sessions, "session");
  const note = ["session", "produce", "--session", "SESSION", "--note", "gotcha: TEXT"];
  return {
    title: "Memory",
    meta: `Distilled from ${distilled}. Agents are given it as data when they start.`,
    body: (
      <List
        items={entries}
        empty={<Empty words={note}>No session has left a lesson yet. To leave one:</Empty>}
        row={({ kind, text, observations, sessions }) => (
          <>
            <p>
              <Badge tone="accent">{kind}</Badge> {text}
            </p>
            <div class="line meta">
              <span>{counted(observations, "observation")}:</span>
              {sessions.map((id) => <SessionLink view={view} id={id} />)}
            </div>
          </>
        )}
      />
    ),
  };
}
