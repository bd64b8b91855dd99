import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { CasesPanel } from "../cases/cases-panel.tsx";
import { useCaseFilter } from "../cases/live-state.tsx";
import { graphql } from "../generated/index.ts";
import { StartRun } from "../runs/start-run.tsx";
import { SuiteTable } from "../suites/suite-table.tsx";
import { ActionButton } from "../ui/actions.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { usePage } from "../ui/paging.tsx";
import { usePathId } from "../ui/use-search.ts";
import { UnseenDeploys } from "./unseen-deploys.tsx";

const Tests = graphql(`
  query Tests(
    $id: ID!, $text: String, $tag: String, $state: LiveState, $first: Int, $after: String, $last: Int, $before: String
  ) {
    target(id: $id) {
      isolation
      tools { name }
      liveCounts { ...Tally }
      findCases(text: $text, tag: $tag, state: $state, first: $first, after: $after, last: $last, before: $before) {
        ...CaseList
      }
      suites(status: ACTIVE) { nodes { ...SuiteRow } }
    }
  }
`);

export function TestsTab(): ReactNode {
  const id = usePathId();
  const query = useData(Tests, { id, ...useCaseFilter(), ...usePage() });
  return (
    <Loaded from={query}>
      {({ target }) => (
        <Stack>
          <CasesPanel owner={{ targetId: id }} counts={target.liveCounts} cases={target.findCases} tools={target.tools}>
            {can("run:write") && (
              <ActionButton action={() => mutate(StartRun, { input: { targetId: id } })}>Run All</ActionButton>
            )}
          </CasesPanel>
          <UnseenDeploys isolation={target.isolation} />
          {target.suites.nodes.length > 0 && (
            <Section title="Suites that test it">
              <SuiteTable suites={target.suites.nodes} />
            </Section>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
