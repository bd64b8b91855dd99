import { CloseCode, createClient } from "graphql-ws";
import {
  type AnyVariables,
  Client,
  fetchExchange,
  mapExchange,
  subscriptionExchange,
  type TypedDocumentNode,
} from "urql";
import { quoteLongIntegers, unquoteLongIntegers } from "./long-integers.ts";
import { access, headersFor, noteRefusal, token } from "./session.ts";
import { createStore, type Store } from "./store.ts";

export const RETRY_MS = 1500;
const headers = headersFor(token);

/** Counts the reasons to believe that what is on the screen is out of date. */
export const changes: Store<number> = createStore(0);
export const isOffline: Store<boolean> = createStore(false);

/** Has everything on the screen loaded again. */
export function refresh(): void {
  changes.set(changes.get() + 1);
}

// Open even with nothing to follow, since it is how the console learns that the server has gone and come back.
const socket = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  connectionParams: headers,
  lazy: access.get() !== "SIGNED_IN",
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => access.get() === "SIGNED_IN",
  retryWait: () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
  onNonLazyError: () => isOffline.set(true),
  on: {
    closed: (event) => ((event as CloseEvent).code === CloseCode.Forbidden ? noteRefusal() : isOffline.set(true)),
    connected() {
      if (isOffline.get()) refresh();
      isOffline.set(false);
    },
  },
});

/** It has no cache: a page loads what it shows, and loads it again after each change. */
export const client: Client = new Client({
  url: "/graphql",
  preferGetMethod: false,
  fetchOptions: { headers },
  async fetch(input, init) {
    const response = await fetch(input, { ...init, body: unquoteLongIntegers(String(init?.body)) });
    return new Response(quoteLongIntegers(await response.text()), response);
  },
  exchanges: [
    mapExchange({
      onError({ response }) {
        if (response?.status === 401) noteRefusal();
      },
    }),
    subscriptionExchange({
      forwardSubscription: (request) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink) }),
      }),
    }),
    fetchExchange,
  ],
});

/** Gives a query's data once, or throws its error. */
export async function load<Data, Variables extends AnyVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const { data, error } = await client.query(query, variables);
  if (error) throw error;
  return data as Data;
}

/** Gives a mutation's data, or throws its error. */
export async function mutate<Data, Variables extends AnyVariables>(
  mutation: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const { data, error } = await client.mutation(mutation, variables);
  if (error) throw error;
  refresh();
  return data as Data;
}
