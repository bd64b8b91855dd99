import { SCOPES } from "../../../domain/workspaces/scopes.ts";
import {
  createToken,
  type IssuedToken,
  listTokens,
  revokeToken,
  tokenStatus,
} from "../../../domain/workspaces/tokens.ts";
import { builder, enumType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { Role } from "./roles.ts";

const TokenStatus = enumType("TokenStatus", "Whether a token works.", {
  ACTIVE: "It works.",
  EXPIRED: "Its time has run out.",
  REVOKED: "It was revoked.",
});

const Token = builder.prismaObject("Token", {
  description: "A bearer credential of one workspace. Only a hash of it is stored.",
  authScopes: { scope: "token:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id, which is the `authorId` of what is done with it." }),
    name: t.exposeString("name", { description: "Recorded as the author of what is done with it." }),
    hint: t.exposeString("hint", { description: "Its last characters, to recognise it by." }),
    scopes: t.exposeStringList("scopes", { description: "The scopes that it was made with, such as `run:write`." }),
    role: t.expose("role", {
      type: Role,
      nullable: true,
      description: "With a role, it also has any scope that a later release gave that role.",
    }),
    status: t.field({
      type: TokenStatus,
      description: "Whether it works.",
      resolve: (token, _, { caller }) => tokenStatus(token, caller.app.now()),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
    expiresAt: t.expose("expiresAt", {
      type: "DateTime",
      nullable: true,
      description: "When it runs out, if it does.",
    }),
    revokedAt: t.expose("revokedAt", { type: "DateTime", nullable: true, description: "When it was revoked." }),
  }),
});

const TokenConnection = connectionType(Token);

builder.queryFields((t) => ({
  scopes: t.stringList({
    description: "Every scope that a token can have. One to write a resource includes reading it.",
    resolve: () => [...SCOPES],
  }),
  tokens: t.field({
    type: TokenConnection,
    description: "The workspace's tokens, newest first, revoked and expired ones included.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listTokens(caller, page)),
  }),
}));

const CreateTokenInput = builder.inputType("CreateTokenInput", {
  description: "A new token, with either a role or scopes.",
  fields: (t) => ({
    name: t.string({ required: true, description: "Who or what will use it." }),
    role: t.field({ type: Role, description: "A role all of whose scopes the caller has." }),
    scopes: t.stringList({ description: "Any of the scopes that the caller has." }),
    expiresAt: t.field({
      type: "DateTime",
      description: "When it stops working. Unless given, when the calling token does, which may be never.",
    }),
  }),
});

const CreatedToken = builder.objectRef<IssuedToken>("CreatedToken").implement({
  description: "A token that has just been made.",
  fields: (t) => ({
    token: t.expose("token", { type: Token, description: "Its record." }),
    secret: t.exposeString("secret", { description: "What to send as the bearer. It is shown this once." }),
  }),
});

builder.mutationFields((t) => ({
  createToken: t.field({
    type: CreatedToken,
    description: "Makes a token.",
    args: { input: t.arg({ type: CreateTokenInput, required: true, description: "The token." }) },
    resolve: (_, { input }, { caller }) => createToken(caller, input),
  }),
  revokeToken: t.field({
    type: Token,
    description: "Stops a token from working, and ends its subscriptions.",
    args: { id: t.arg.id({ required: true, description: "The token's id." }) },
    resolve: (_, { id }, { caller }) => revokeToken(caller, id),
  }),
}));
