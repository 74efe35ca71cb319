import type { Child, FC } from "hono/jsx";
import type { TrustEvent } from "../../hub/trust/events.ts";
import { hasExpired, type Member, openRevocation } from "../../hub/trust/trust.ts";
import type { Page } from "../layout.tsx";
import { Badge, Card, Empty, Facts, List, Notice } from "../parts/boxes.tsx";
import { MemberLink } from "../parts/links.tsx";
import { pageOf } from "../parts/paging.tsx";
import { counted, When } from "../parts/words.tsx";
import { asked, pathTo, type View } from "../site.ts";
import { Timeline } from "./timeline.tsx";

/** What stands on a page that needs a hub, where there is none. */
export const NoHub: FC = () => (
  <Notice words={["hub", "init", "--key", "KEY"]}>
    Members, signed sessions, tasks and pull requests need the repository to have an identity. To
    give it one:
  </Notice>
);

/** Every key with its rights, and the trust log that gave them; or those of one key. */
export async function membersPage(view: View): Promise<Page> {
  const log = view.trust && await view.workspace.hub.trustLog();
  if (!log) return { title: "Members", body: <NoHub /> };
  const { trust } = log;
  const only = asked(view, "key");
  const members = trust.members.values().filter(({ fingerprint }) => !only || fingerprint === only);
  const records = log.records.filter(({ event, signers }) =>
    !only || signers.includes(only) || (event && "subject" in event && event.subject === only)
  );
  const grant = ["hub", "grant", "--subject", "KEY.pub", "--capability", "repo.read,source.push"];
  return {
    title: "Members",
    beside: only && <a href={pathTo(view, "members")}>All members</a>,
    body: [
      <List
        {...pageOf(view, "cursor", members)}
        empty={<Empty words={grant}>No such key has been granted anything. To admit one:</Empty>}
        row={(member) => <MemberLine view={view} member={member} />}
      />,
      <Timeline
        view={view}
        title="Trust log, newest first"
        records={records.toReversed()}
        describe={(event) => describe(view, event)}
      />,
    ],
    aside: (
      <Card title="Identity">
        <Facts
          of={{
            RepoID: <code>{trust.repoId}</code>,
            Roots: trust.roots.map((root) => <MemberLink view={view} id={root.fingerprint} />),
            Quorum: `${trust.threshold} of ${trust.roots.length}`,
            Checkpoint: trust.checkpoints.slice(-1).map((time) => <When view={view} at={time} />),
          }}
        />
      </Card>
    ),
  };
}

const MemberLine: FC<{ view: View; member: Member }> = ({ view, member }) => {
  const grant = member.grants.at(-1);
  const revocation = openRevocation(member);
  const when = <When view={view} at={revocation?.revokedAt ?? grant?.expiresAt ?? null} />;
  const lapse = revocation
    ? <Badge tone="bad">revoked: {revocation.reason}</Badge>
    : grant && hasExpired(grant, view.now.getTime()) && <Badge tone="warn">expired</Badge>;
  return (
    <>
      <div class="line">
        <MemberLink view={view} id={member.fingerprint} />
        {lapse}
        <span class="meta">
          {lapse ? when : grant?.expiresAt ? ["expires ", when] : "never expires"}
        </span>
      </div>
      <code class="soft">{member.fingerprint}</code>
      {grant && !revocation && <Capabilities of={grant.capabilities} />}
    </>
  );
};

const Capabilities: FC<{ of: readonly string[] }> = ({ of }) => (
  <div class="line">{of.map((name) => <code class="chip">{name}</code>)}</div>
);

function describe(view: View, event: TrustEvent): Child {
  switch (event.type) {
    case "trust.grant":
      return (
        <div class="line">
          <MemberLink view={view} id={event.subject} />
          <Capabilities of={event.capabilities} />
        </div>
      );
    case "trust.revoke":
      return (
        <p>
          <MemberLink view={view} id={event.subject} />, as {event.reason}
        </p>
      );
    case "trust.root-change":
      return <p>{event.threshold} of {counted(event.rootKeys.length, "root")}</p>;
  }
}
