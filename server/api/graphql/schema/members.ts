import { type Invitation as InvitationValue, inviteMember } from "../../../domain/workspaces/people/invitations.ts";
import {
  listMembers,
  memberStatus,
  removeMember,
  signOutMember,
  updateMember,
} from "../../../domain/workspaces/people/members.ts";
import { sessionCounts } from "../../../domain/workspaces/people/sessions.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { Role } from "./roles.ts";

const MemberStatus = enumType("MemberStatus", "Whether a person can sign in.", {
  INVITED: "They have a link that they have not used yet.",
  EXPIRED: "Their link ran out before they used it.",
  ACTIVE: "They have an account.",
  REMOVED: "They were removed.",
});

const sessionCount = inBatches(sessionCounts);

const Member = builder.prismaObject("Member", {
  description: "A person's account in this workspace.",
  authScopes: { scope: "token:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id, which is the `authorId` of what they do." }),
    email: t.exposeString("email", { description: "The address that they sign in with. Nothing is sent to it." }),
    name: t.exposeString("name", { description: "Their name, or their address until they have joined." }),
    role: t.expose("role", { type: Role, description: "What they may do." }),
    status: t.field({
      type: MemberStatus,
      description: "Whether they can sign in.",
      resolve: (member, _, { caller }) => memberStatus(member, caller.app.now()),
    }),
    sessionCount: t.int({
      description: "How many browsers they are signed in on.",
      resolve: (member, _, context) => sessionCount(context, member),
    }),
    signedInAt: t.expose("signedInAt", { type: "DateTime", nullable: true, description: "When they last signed in." }),
  }),
});

const Invitation = builder.objectRef<InvitationValue>("Invitation").implement({
  description: "A link that lets one person in, once. It is shown this once.",
  fields: (t) => ({
    member: t.expose("member", { type: Member, description: "Whom it is for." }),
    path: t.exposeString("path", { description: "The link, from the server's root." }),
    url: t.string({
      nullable: true,
      description: "The whole link. Null unless `PROOFRUN_PUBLIC_URL` is set.",
      resolve: ({ path }, _, { caller }) => caller.app.settings.publicUrl?.concat(path),
    }),
    expiresAt: t.expose("expiresAt", { type: "DateTime", description: "When it stops working." }),
  }),
});

const InviteMemberInput = builder.inputType("InviteMemberInput", {
  description: "Whom to invite.",
  fields: (t) => ({
    email: t.string({ required: true, description: "The address that they will sign in with." }),
    role: t.field({ type: Role, required: true, description: "A role all of whose scopes the caller has." }),
  }),
});

const UpdateMemberInput = builder.inputType("UpdateMemberInput", {
  description: "Changes to a person's account.",
  fields: (t) => ({
    name: t.string({ description: "Their name. What they did before keeps the old one." }),
    role: t.field({ type: Role, description: "A role all of whose scopes the caller has. It applies at once." }),
  }),
});

const MemberConnection = connectionType(Member);

builder.queryField("members", (t) =>
  t.field({
    type: MemberConnection,
    description: "The people who have an account or an invitation, oldest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listMembers(caller, page)),
  }),
);

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The member's id." });
  return {
    inviteMember: t.field({
      type: Invitation,
      description: "Makes a link for a person to join by. For someone who has an account, it resets their password.",
      args: { input: t.arg({ type: InviteMemberInput, required: true, description: "The person." }) },
      resolve: (_, { input }, { caller }) => inviteMember(caller, input),
    }),
    updateMember: t.field({
      type: Member,
      description: "Changes a person's name or role.",
      args: { id: id(), input: t.arg({ type: UpdateMemberInput, required: true, description: "The changes." }) },
      resolve: (_, { id, input }, { caller }) => updateMember(caller, id, input),
    }),
    signOutMember: t.field({
      type: Member,
      description: "Ends all of a person's sessions and subscriptions. They can sign in again.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => signOutMember(caller, id),
    }),
    removeMember: t.field({
      type: Member,
      description:
        "Ends a person's access, or withdraws their invitation. The tokens and unused invitation links that they made stop working.",
      args: { id: id(), keepTokens: t.arg.boolean({ description: "Leaves their tokens working, as for a CI job." }) },
      resolve: (_, { id, keepTokens }, { caller }) => removeMember(caller, id, { keepTokens: keepTokens ?? false }),
    }),
  };
});
