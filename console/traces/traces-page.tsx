import { Button, Code } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { enumOptions } from "../forms/fields.tsx";
import type { CheckStatus, DeleteTracesMutationVariables, Thumbs } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { confirm, notify } from "../ui/actions.tsx";
import { ChoiceFilter, TextFilter } from "../ui/filters.tsx";
import { count } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";
import { Empty } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { useSearch } from "../ui/use-search.ts";
import { TraceTable } from "./trace-table.tsx";

const TraceServices = graphql(`query TraceServices { traceServices }`);
const DeleteTraces = graphql(`
  mutation DeleteTraces($id: ID, $threadId: String, $userId: String) {
    deleteTraces(id: $id, threadId: $threadId, userId: $userId)
  }
`);

export function useServices(): string[] | undefined {
  return useData(TraceServices, {}).data?.traceServices;
}

export function confirmDeletion(title: string, which: DeleteTracesMutationVariables, then?: () => unknown): void {
  confirm({
    title,
    text: "Thumbs, scores and reviews go too. Cases that were made of a trace stay.",
    submit: "Delete",
    async action() {
      notify(`Deleted ${count((await mutate(DeleteTraces, which)).deleteTraces, "trace")}.`);
      await then?.();
    },
  });
}

export function TracesPage(): ReactNode {
  usePolling();
  const search = useSearch();
  const services = useServices();
  const [threadId, userId] = [search.get("thread"), search.get("user")];
  const filter = {
    service: search.get("service"),
    threadId,
    userId,
    thumbs: search.get("thumbs") as Thumbs | null,
    checked: search.get("checked") as CheckStatus | null,
    search: search.get("search"),
  };
  const whose = userId ? "user" : threadId && "thread";
  const remove = () => confirmDeletion(`Delete all of this ${whose}'s traces?`, userId ? { userId } : { threadId });

  return (
    <Page
      title="Traces"
      about={threadId ? `The thread ${threadId}.` : "What your apps were asked in production, newest first."}
      actions={
        <>
          {threadId && (
            <LinkButton variant="default" to={search.link({ thread: null, after: null, before: null })}>
              Show all threads
            </LinkButton>
          )}
          {whose && can("trace:write") && (
            <Button variant="default" onClick={remove}>
              Delete this {whose}'s traces
            </Button>
          )}
        </>
      }
    >
      <TraceTable
        filter={filter}
        controls={services?.length !== 0 && <Filters services={services ?? []} />}
        empty={services?.length === 0 ? <FirstTrace /> : <Empty title="No traces match" />}
      />
    </Page>
  );
}

function Filters({ services }: { services: string[] }): ReactNode {
  const thumbs = [
    { value: "DOWN", label: "Thumbs down" },
    { value: "UP", label: "Thumbs up" },
  ];
  const verdicts = enumOptions(["FAILED", "PASSED", "ERRORED"]);
  return (
    <>
      <TextFilter param="search" label="Search traces" />
      <TextFilter param="user" label="User id" width={160} />
      {services.length > 1 && (
        <ChoiceFilter
          param="service"
          label="Service"
          all="All services"
          options={services.map((value) => ({ value, label: value }))}
        />
      )}
      <ChoiceFilter param="thumbs" label="Thumbs" all="Any thumbs" options={thumbs} />
      <ChoiceFilter param="checked" label="A monitor's verdict" all="Any verdict" options={verdicts} />
    </>
  );
}

function FirstTrace(): ReactNode {
  const settings = [
    "OTEL_SERVICE_NAME=my-app",
    `OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${location.origin}/v1/traces`,
    "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf",
    "OTEL_EXPORTER_OTLP_TRACES_HEADERS=Authorization=Bearer%20TOKEN",
  ];
  return (
    <Empty
      title="No traces yet"
      hint="Make a token with the scope trace:send, and give these settings to an app that is traced with OpenTelemetry."
    >
      <Code block ta="left" className="verbatim">
        {settings.join("\n")}
      </Code>
    </Empty>
  );
}
