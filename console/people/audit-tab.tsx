import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { enumOptions } from "../forms/fields.tsx";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { asText, count, words } from "../ui/format.ts";
import { Disclosure } from "../ui/labelled.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Time } from "../ui/time.tsx";
import { useSearch } from "../ui/use-search.ts";

const AuditLog = graphql(`
  query AuditLog($kind: String, $first: Int, $after: String, $last: Int, $before: String) {
    auditLog(kind: $kind, first: $first, after: $after, last: $last, before: $before) {
      nodes { id action subjectName authorId author createdAt changes { field before after } }
      pageInfo { ...Paging }
    }
  }
`);

const KINDS = ["suite", "case", "target", "model", "webhook", "token", "member"];
const CHANGES_IN_VIEW = 3;

export function AuditTab(): ReactNode {
  const query = useData(AuditLog, { kind: useSearch().get("kind"), ...usePage() });
  return (
    <Section
      title="Audit log"
      about="Who changed a gate, a model, a credential, a live version or someone's access."
      actions={<ChoiceFilter param="kind" label="Kind" all="Every kind" options={enumOptions(KINDS)} />}
    >
      <Loaded from={query}>
        {({ auditLog }) => (
          <div>
            <DataTable
              rows={auditLog.nodes}
              empty={<Empty title="Nothing has been recorded" />}
              columns={[
                {
                  title: "Change",
                  fill: true,
                  cell: ({ action, subjectName, changes }) => (
                    <>
                      <RowTitle>
                        {words(action.replace(".", " "))}: {subjectName}
                      </RowTitle>
                      <Changes changes={changes} />
                    </>
                  ),
                },
                { title: "By", cell: ({ author, authorId }) => <span title={authorId}>{author}</span> },
                { title: "When", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
              ]}
            />
            <Pager page={auditLog.pageInfo} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function Changes({ changes }: { changes: { field: string; before: unknown; after: unknown }[] }): ReactNode {
  const lines = changes.map(({ field, before, after }) => (
    <Text key={field} size="xs" c="dimmed" className="verbatim">
      {field}: {before !== null && `${asText(before)} → `}
      {after === null ? "none" : asText(after)}
    </Text>
  ));
  if (lines.length <= CHANGES_IN_VIEW) return lines;
  return (
    <Disclosure label={count(lines.length, "field")}>
      <div>{lines}</div>
    </Disclosure>
  );
}
