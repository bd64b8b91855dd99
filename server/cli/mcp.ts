import { Command } from "commander";
import { signalled } from "./terminal/signals.ts";

export function mcpCommand(): Command {
  return new Command("mcp")
    .description("Serve MCP over standard input and output, for an assistant that starts its own servers")
    .action(async () => {
      const stopped = signalled();
      const [{ withServer }, { relayStdio }] = await Promise.all([
        import("./client/connect.ts"),
        import("../api/mcp/stdio.ts"),
      ]);
      await withServer({ worker: true }, (client) => relayStdio(client, stopped));
    });
}
