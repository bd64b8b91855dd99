import type { Caller } from "../../../domain/workspaces/caller.ts";
import { SCOPES } from "../../../domain/workspaces/scopes.ts";
import { createToken, type IssuedToken, listTokens, revokeToken } from "../../../domain/workspaces/tokens.ts";
import { createWorkspace, getWorkspace } from "../../../domain/workspaces/workspaces.ts";
import { VERSION } from "../../../platform/core/package.ts";
import type { Workspace as WorkspaceRow } from "../../../platform/db/client.ts";
import { builder } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";

const Workspace = builder.prismaObject("Workspace", {
  description: "A tenant. It owns everything, and sees nothing of any other.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "Its name." }),
  }),
});

const Token = builder.prismaObject("Token", {
  description: "A bearer credential of one workspace. Only a hash of it is stored.",
  authScopes: { scope: "token:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "Recorded as the author of what is done with it." }),
    hint: t.exposeString("hint", { description: "Its last characters, to recognise it by." }),
    scopes: t.exposeStringList("scopes", { description: "What it may do, such as `run:write`." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
    revokedAt: t.expose("revokedAt", { type: "DateTime", nullable: true, description: "When it stopped working." }),
  }),
});

const Viewer = builder.objectRef<Caller>("Viewer").implement({
  description: "The token that is making the request.",
  fields: (t) => ({
    name: t.exposeString("author", { description: "The token's name." }),
    scopes: t.stringList({ description: "What it may do.", resolve: ({ scopes }) => [...scopes] }),
    isAdmin: t.exposeBoolean("isAdmin", { description: "Whether it is the admin token, which can create workspaces." }),
    workspace: t.field({ type: Workspace, description: "Its workspace.", resolve: (caller) => getWorkspace(caller) }),
  }),
});

const TokenConnection = connectionType(Token);

builder.queryFields((t) => ({
  viewer: t.field({ type: Viewer, description: "Who is asking.", resolve: (_, __, { caller }) => caller }),
  serverVersion: t.string({ description: "The release of Proofrun that is answering.", resolve: () => VERSION }),
  scopes: t.stringList({
    description: "Every scope that a token can have. One to write a resource includes reading it.",
    resolve: () => [...SCOPES],
  }),
  tokens: t.field({
    type: TokenConnection,
    description: "The workspace's tokens, newest first, revoked ones included.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listTokens(caller, page)),
  }),
}));

const CreateTokenInput = builder.inputType("CreateTokenInput", {
  description: "A new token.",
  fields: (t) => ({
    name: t.string({ required: true, description: "Who or what will use it." }),
    scopes: t.stringList({ required: true, description: "Any of the scopes that the calling token has." }),
  }),
});

const CreatedToken = builder.objectRef<IssuedToken>("CreatedToken").implement({
  description: "A token that has just been made.",
  fields: (t) => ({
    token: t.expose("token", { type: Token, description: "Its record." }),
    secret: t.exposeString("secret", { description: "What to send as the bearer. It is shown this once." }),
  }),
});

const CreateWorkspaceInput = builder.inputType("CreateWorkspaceInput", {
  description: "A new workspace.",
  fields: (t) => ({ name: t.string({ required: true, description: "Its name." }) }),
});

const CreatedWorkspace = builder.objectRef<{ workspace: WorkspaceRow; token: string }>("CreatedWorkspace").implement({
  description: "A workspace that has just been made.",
  fields: (t) => ({
    workspace: t.expose("workspace", { type: Workspace, description: "The workspace." }),
    token: t.exposeString("token", { description: "A bearer token with every scope in it. It is shown this once." }),
  }),
});

builder.mutationFields((t) => ({
  createWorkspace: t.field({
    type: CreatedWorkspace,
    description: "Makes a workspace with one project. Only the admin token can.",
    args: { input: t.arg({ type: CreateWorkspaceInput, required: true, description: "The workspace." }) },
    resolve: (_, { input }, { caller }) => createWorkspace(caller, input),
  }),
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
