import type { ReactNode } from "react";
import { Outlet, useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { useFollowTarget } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { HeldVersion } from "../canaries/held-version.tsx";
import { shownStatus } from "../coverage/evidence.tsx";
import type { TargetQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { RunList } from "../runs/run-list.tsx";
import { askToRun } from "../runs/start-run.tsx";
import { confirm, MoreMenu } from "../ui/actions.tsx";
import { versionName, words } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page, PageTabs } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { usePathId } from "../ui/use-search.ts";

const Target = graphql(`
  query Target($id: ID!) {
    target(id: $id) {
      id name description kind risk
      project { name } liveVersion { number label } coverage { status cases { failed } } candidate { ...HeldVersion }
    }
  }
`);
const DeleteTarget = graphql(`mutation DeleteTarget($id: ID!) { deleteTarget(id: $id) }`);

const TABS = { "": "Tests", definition: "Definition", versions: "Versions", runs: "Runs", promotion: "Promotion" };

export function TargetPage(): ReactNode {
  const id = usePathId();
  useFollowTarget(id);
  return (
    <Loaded from={useData(Target, { id })}>
      {({ target }) => (
        <Page
          title={target.name}
          parent={{ to: "/targets", label: "Targets" }}
          badges={<Status status={shownStatus(target.coverage)} />}
          about={describe(target)}
          actions={<TargetMenu {...target} />}
        >
          {target.candidate && <HeldVersion {...target.candidate} />}
          <PageTabs base={`/targets/${id}`} tabs={TABS}>
            <Outlet />
          </PageTabs>
        </Page>
      )}
    </Loaded>
  );
}

export function TargetRunsTab(): ReactNode {
  return <RunList targetId={usePathId()} />;
}

function describe({ kind, project, liveVersion, risk, description }: TargetQuery["target"]): string {
  const facts = `${words(kind)} in ${project.name} · ${words(risk)} risk · ${versionName(liveVersion)} is live`;
  return description ? `${description}\n${facts}` : facts;
}

function TargetMenu({ id, name }: TargetQuery["target"]): ReactNode {
  const navigate = useNavigate();
  const remove = () =>
    confirm({
      title: `Delete ${name}?`,
      text: "Its versions, its test cases and all their runs are deleted with it. This cannot be undone.",
      submit: "Delete target",
      action: () => mutate(DeleteTarget, { id }).then(() => navigate("/targets")),
    });
  return (
    <MoreMenu
      of={name}
      actions={[
        can("run:write") && { label: "Run with options", action: () => askToRun({ targetId: id }, id, navigate) },
        can("eval_suite:write") && { label: "New suite", action: () => navigate(`/suites/new?target=${id}`) },
        can("target:write") && { label: "Delete", danger: true, action: remove },
      ]}
    />
  );
}
