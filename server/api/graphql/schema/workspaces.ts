import type { Caller } from "../../../domain/workspaces/caller.ts";
import { ownAccount } from "../../../domain/workspaces/people/members.ts";
import { openWorkspaces } from "../../../domain/workspaces/people/sessions.ts";
import { createWorkspace, getWorkspace } from "../../../domain/workspaces/workspaces.ts";
import { VERSION } from "../../../platform/core/package.ts";
import type { Workspace as WorkspaceRow } from "../../../platform/db/client.ts";
import { builder } from "../builder.ts";
import { Role } from "./roles.ts";

const Workspace = builder.prismaObject("Workspace", {
  description: "A tenant. It owns everything, and sees nothing of any other.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "Its name." }),
  }),
});

const Viewer = builder.objectRef<Caller>("Viewer").implement({
  description: "The person or token that is making the request.",
  fields: (t) => ({
    id: t.exposeID("authorId", { description: "The `authorId` of what it does." }),
    name: t.exposeString("author", { description: "Its name." }),
    email: t.string({
      nullable: true,
      description: "A person's address. Null for a token.",
      resolve: async (caller) => (await ownAccount(caller))?.email,
    }),
    hasPassword: t.boolean({
      description: "Whether it is a person who can sign in with a password.",
      resolve: async (caller) => !!(await ownAccount(caller))?.passwordHash,
    }),
    role: t.expose("role", { type: Role, nullable: true, description: "Null for a token that was given scopes." }),
    scopes: t.stringList({ description: "What it may do.", resolve: ({ scopes }) => [...scopes] }),
    isAdmin: t.exposeBoolean("isAdmin", { description: "Whether it is the admin token, which can create workspaces." }),
    workspace: t.field({ type: Workspace, description: "Its workspace.", resolve: (caller) => getWorkspace(caller) }),
    workspaces: t.field({
      type: [Workspace],
      description: "The workspaces that a person's sign-in opened, this one included.",
      resolve: (caller) => openWorkspaces(caller),
    }),
  }),
});

builder.queryFields((t) => ({
  viewer: t.field({ type: Viewer, description: "Who is asking.", resolve: (_, __, { caller }) => caller }),
  serverVersion: t.string({ description: "The release of Proofrun that is answering.", resolve: () => VERSION }),
}));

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
}));
