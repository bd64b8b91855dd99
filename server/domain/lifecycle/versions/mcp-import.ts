import { z } from "zod";
import type { ToolDefinition } from "../../../engine/providers/types.ts";
import { invalidField } from "../../../platform/core/errors.ts";
import { Fault } from "../../../platform/core/fault.ts";
import { headers, httpUrl, parse, withDefault } from "../../../platform/core/input.ts";
import type { Target } from "../../../platform/db/client.ts";
import { definitionOf } from "../../catalog/targets/definition.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { updateTarget } from "./edit.ts";

const LISTING_TIMEOUT_MS = 30_000;

const serverInput = z.object({ url: httpUrl, headers: withDefault(headers, {}) });

/** The tools that an MCP server lists. The headers are used for this request alone, and no tool is ever called. */
export async function discoverMcpTools(caller: Caller, input: unknown): Promise<ToolDefinition[]> {
  requireScope(caller, "target:write");
  const server = parse(serverInput, input);
  const { listMcpTools } = await import("../../../engine/generation/mcp-tools.ts");
  return listMcpTools(caller.app.outbound, server, AbortSignal.timeout(LISTING_TIMEOUT_MS)).catch((error) => {
    throw error instanceof Fault ? invalidField("url", error.message) : error;
  });
}

/** Adds an MCP server's tools to an agent, replacing any of the same name. */
export async function importMcpTools(
  caller: Caller,
  agentId: string,
  input: { draft?: boolean | null },
): Promise<Target> {
  requireScope(caller, "target:write");
  await findTarget(caller, agentId, "AGENT");
  const listed = await discoverMcpTools(caller, input);
  return withExclusiveLock(caller, async (caller) => {
    const definition = definitionOf(await versionOf(caller, await findTarget(caller, agentId)));
    if (definition.type !== "modelAgent") {
      throw invalidField("agentId", "An agent behind a URL has its own tools, so none can be imported.");
    }
    const byName = new Map([...definition.tools, ...listed].map((tool) => [tool.name, tool]));
    return updateTarget(caller, "AGENT", agentId, { tools: [...byName.values()], draft: input.draft });
  });
}
