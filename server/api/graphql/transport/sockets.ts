import type { IncomingMessage, Server } from "node:http";
import { type ExecutionArgs, GraphQLError } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";
import type { App } from "../../../domain/app.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Running } from "../../../platform/core/running.ts";
import type { Admit } from "../../access/admission.ts";
import { sessionOf } from "../../access/session-cookie.ts";
import { toGraphqlError } from "./errors.ts";
import { ExactJsonSocket } from "./exact-json.ts";
import type { Yoga } from "./yoga.ts";

type Enveloped = Pick<ReturnType<Yoga["getEnveloped"]>, "execute" | "subscribe">;

/** Serves graphql-ws through Yoga's plugins. Each operation is admitted as a request would be. */
export function serveSockets(server: Server, yoga: Yoga, admit: Admit, { settings, log }: App): Running {
  const sockets = new WebSocketServer({
    noServer: true,
    path: "/graphql",
    maxPayload: LIMITS.socketMessageBytes,
    WebSocket: ExactJsonSocket,
  });
  server.on("upgrade", (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (opened) => sockets.emit("connection", opened, request)),
  );
  const envelopedOf = (args: ExecutionArgs) => args.rootValue as Enveloped;
  const callerOf = async (authorization: unknown, opening: IncomingMessage) =>
    admit(authorization, authorization ? undefined : sessionOf(opening.headers, settings));

  const served = useServer(
    {
      onConnect: ({ connectionParams, extra }) =>
        callerOf(connectionParams?.authorization, extra.request).then(Boolean, (error) => {
          // Any other trouble is passing, and is reported to the socket's operations.
          return !(error instanceof Refusal && ["UNAUTHENTICATED", "FORBIDDEN"].includes(error.code));
        }),
      async onSubscribe({ connectionParams, subscriptions, extra }, _id, params) {
        try {
          if (Object.keys(subscriptions).length > LIMITS.operationsPerSocket) {
            throw new Refusal("TOO_LARGE", `A socket can have ${LIMITS.operationsPerSocket} operations open at once.`);
          }
          const caller = await callerOf(connectionParams?.authorization, extra.request);
          const { schema, parse, validate, contextFactory, execute, subscribe } = yoga.getEnveloped({ caller, params });
          const document = parse(params.query);
          const errors: GraphQLError[] = validate(schema, document);
          if (errors.length > 0) return errors.map((error) => toGraphqlError(error, log));
          return {
            schema,
            document,
            operationName: params.operationName,
            variableValues: params.variables,
            contextValue: await contextFactory(),
            rootValue: { execute, subscribe },
          };
        } catch (error) {
          return [toGraphqlError(error, log)];
        }
      },
      execute: (args) => envelopedOf(args).execute(args),
      subscribe: (args) => envelopedOf(args).subscribe(args),
      // An error that ends a subscription midway arrives here without having been through Yoga's mask.
      onError: (_context, _id, _params, errors) =>
        errors.map((error) =>
          (error instanceof GraphQLError && error.extensions.code ? error : toGraphqlError(error, log)).toJSON(),
        ),
    },
    sockets,
  );
  return {
    async stop() {
      const disposed = served.dispose();
      // A client that has stopped reading would never answer the closing handshake.
      for (const socket of sockets.clients) socket.terminate();
      await disposed;
    },
  };
}
