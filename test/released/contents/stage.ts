import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "../../support/api.ts";
import type { Furniture } from "../../support/furnish.ts";

/** A furnished workspace, and what is needed to add to it. */
export interface Stage {
  api: Api;
  ids: Furniture;
  modelUrl: string;
  /** Answers "OK". */
  url: string;
  /** Moves the server's clock on by a minute. */
  skipMinute(): void;
}

/** Long enough to be stored as a blob. */
export const LONG_TEXT = "Orders can be returned within thirty days. ".repeat(30);

/** Calls a mutation whose input type is named after it. */
export async function mutate(api: Api, name: string, input: object, selection = "{ id }") {
  const type = `${name.replace(/./, (initial) => initial.toUpperCase())}Input`;
  const query = `mutation ($input: ${type}!) { made: ${name}(input: $input) ${selection} }`;
  return (await api.graphql(query, { input })).made;
}

/** Waits until a webhook has been told of an event. */
export async function delivery(api: Api, webhookId: string, event: string): Promise<void> {
  const query = `{ webhook(id: "${webhookId}") { deliveries(status: DELIVERED) { nodes { event } } } }`;
  while (!(await api.graphql(query)).webhook.deliveries.nodes.some((each) => each.event === event)) await sleep(100);
}
