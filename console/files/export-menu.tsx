import { Button, Menu } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { headersFor, token } from "../api/session.ts";
import type { Owner } from "../cases/owner.ts";
import { attempt } from "../ui/actions.tsx";

const FORMATS = { csv: "CSV", tsv: "TSV", xlsx: "Excel", json: "JSON", jsonl: "JSON Lines", yaml: "YAML" };

export function ExportCases({ owner }: { owner: Owner }): ReactNode {
  return <ExportMenu of={"suiteId" in owner ? `eval_suites/${owner.suiteId}` : `targets/${owner.targetId}`} />;
}

export function ExportResults({ runId }: { runId: string }): ReactNode {
  return <ExportMenu of={`eval_runs/${runId}`} />;
}

/** Of one queue or suite, or else of all runs. */
export function ExportReviews({ queueId = "", suiteId = "" }: { queueId?: string; suiteId?: string }): ReactNode {
  return <ExportMenu of="reviews" only={queueId ? { queue: queueId } : suiteId ? { suite: suiteId } : {}} />;
}

function ExportMenu({ of, only }: { of: string; only?: Record<string, string> }): ReactNode {
  const [isBusy, setBusy] = useState(false);
  async function download(format: string) {
    setBusy(true);
    await attempt(() => save(`/api/v1/${of}/export?${new URLSearchParams({ ...only, format })}`));
    setBusy(false);
  }
  return (
    <Menu>
      <Menu.Target>
        <Button variant="default" loading={isBusy} rightSection={<IconChevronDown size={14} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(FORMATS).map(([format, label]) => (
          <Menu.Item key={format} onClick={() => download(format)}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

async function save(route: string): Promise<void> {
  const response = await fetch(route, { headers: headersFor(token) });
  if (!response.ok) throw new Error((await response.json()).detail);
  const fileName = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
