import type { UpsertCounts } from "../../../domain/catalog/cases/write.ts";
import { type FilePreview, previewSuiteFile } from "../../../domain/files/suite-files/preview.ts";
import { type Publication as PublicationValue, publishSuiteFile } from "../../../domain/files/suite-files/publish.ts";
import type { PublishedTarget as PublishedTargetValue } from "../../../domain/files/suite-files/publish-target.ts";
import { type FileRun, runSuiteFile } from "../../../domain/files/suite-files/run.ts";
import { builder } from "../builder.ts";
import { Experiment } from "./experiments.ts";
import { Run } from "./runs.ts";
import { Suite } from "./suites.ts";
import { RunWarning } from "./warnings.ts";

const FILE =
  "A suite file, as `suite.schema.json` describes it. The server reads no file and no environment variable, so cases, " +
  "instructions and keys must be filled in. An error's field is a path within it.";
const REVISION = "The target's revision, such as a commit.";

const PublishedCases = builder.objectRef<UpsertCounts>("PublishedCases").implement({
  description: "What publishing did to a suite's cases, which are matched by key.",
  fields: (t) => ({
    created: t.exposeInt("created", { description: "New to the suite." }),
    updated: t.exposeInt("updated", { description: "Overwritten." }),
    unchanged: t.exposeInt("unchanged", { description: "Already as in the file." }),
    deleted: t.exposeInt("deleted", { description: "Not in the file. Their past results are kept." }),
  }),
});

const PublishedTarget = builder.objectRef<PublishedTargetValue>("PublishedTarget").implement({
  description: "A target that a published file defines, or gives a revision.",
  fields: (t) => ({
    id: t.id({ description: "The target's id.", resolve: ({ target }) => target.id }),
    name: t.string({ description: "The target's name.", resolve: ({ target }) => target.name }),
    versionNumber: t.int({ description: "The version that is as in the file.", resolve: (it) => it.version.number }),
    changed: t.exposeBoolean("changed", {
      description: "False if that version was already live, or already its candidate.",
    }),
    isLive: t.boolean({
      description: "Whether the file's version is live. A canary holds it back until it has passed.",
      resolve: ({ target, version }) => target.liveVersionId === version.id,
    }),
  }),
});

const Publication = builder.objectRef<PublicationValue>("Publication").implement({
  description: "What publishing a suite file did.",
  fields: (t) => ({
    suite: t.expose("suite", { type: Suite, description: "The shared suite." }),
    changed: t.exposeBoolean("changed", { description: "False if the workspace already matched the file." }),
    cases: t.expose("cases", { type: PublishedCases, description: "What became of the cases." }),
    targets: t.expose("targets", { type: [PublishedTarget], description: "The targets, members and steps first." }),
  }),
});

const SuiteFileRun = builder.objectRef<FileRun>("SuiteFileRun").implement({
  description: "A suite file that has been accepted.",
  fields: (t) => ({
    run: t.expose("run", { type: Run, description: "Its run, or that of an experiment's first variant." }),
    experiment: t.expose("experiment", {
      type: Experiment,
      nullable: true,
      description: "Null unless the file has `matrix` or `variants`.",
    }),
    publication: t.expose("publication", { type: Publication, nullable: true, description: "Null unless published." }),
  }),
});

const SuiteFilePreview = builder.objectRef<FilePreview>("SuiteFilePreview").implement({
  description: "What a suite file would take to run. The calls are over all its trials and variants.",
  fields: (t) => ({
    runCount: t.exposeInt("runCount", { description: "One, or one for each variant of an experiment." }),
    caseCount: t.exposeInt("caseCount", { description: "The cases in each run." }),
    trials: t.exposeInt("trials", { description: "How many times each case would run." }),
    targetCalls: t.exposeInt("targetCalls", {
      description: "One for each turn that a case may have. An agent can make several model calls in one.",
    }),
    judgeCalls: t.exposeInt("judgeCalls", {
      description: "One for each judged score of a case. Some metrics ask more than once, and the cache saves some.",
    }),
    userCalls: t.exposeInt("userCalls", { description: "One for each turn that a simulated user may take." }),
    warnings: t.expose("warnings", { type: [RunWarning], description: "Those of its settings and first cases." }),
  }),
});

const RunSuiteFileInput = builder.inputType("RunSuiteFileInput", {
  description: "A suite file, and how to run it.",
  fields: (t) => ({
    file: t.field({ type: "JSON", required: true, description: FILE }),
    revision: t.string({ description: REVISION }),
    publish: t.boolean({ description: "Whether to do what `publishSuiteFile` does first, in the same transaction." }),
    trials: t.int({ description: "How many times to run each case. The default is the file's." }),
    maxCost: t.float({ description: "The cost at which to stop starting calls. The default is the file's." }),
    cache: t.boolean({ description: "Whether to reuse the judge's earlier verdicts. The default is true." }),
    labels: t.field({ type: "JSON", description: "Such as branch and commit, as an object of strings." }),
    tags: t.stringList({ description: "Only run cases with at least one of these tags." }),
    limit: t.int({ description: "Only run a sample of this many cases, the same one each time." }),
  }),
});

const PublishSuiteFileInput = builder.inputType("PublishSuiteFileInput", {
  description: "A suite file to publish.",
  fields: (t) => ({
    file: t.field({ type: "JSON", required: true, description: FILE }),
    revision: t.string({ description: REVISION }),
  }),
});

builder.mutationFields((t) => ({
  runSuiteFile: t.field({
    type: SuiteFileRun,
    description:
      "Starts a run of a file's own models, target and cases, and returns at once. Unless it publishes, it changes " +
      "nothing shared, and the run is no evidence for any target or suite.",
    args: { input: t.arg({ type: RunSuiteFileInput, required: true, description: "What to run." }) },
    resolve: (_, { input: { file, ...options } }, { caller }) => runSuiteFile(caller, file, options),
  }),
  previewSuiteFile: t.field({
    type: SuiteFilePreview,
    description: "Checks a file as `runSuiteFile` would, and counts its calls. It calls and stores nothing.",
    args: { input: t.arg({ type: RunSuiteFileInput, required: true, description: "What would be run." }) },
    resolve: (_, { input: { file, ...options } }, { caller }) => previewSuiteFile(caller, file, options),
  }),
  publishSuiteFile: t.field({
    type: Publication,
    description:
      "Makes a file's models, target, policy and cases those of the suite with its slug, all or nothing. Cases that " +
      "are not in the file are deleted. A changed target gets a new version, under its canaries. Done again, it " +
      "changes nothing.",
    args: { input: t.arg({ type: PublishSuiteFileInput, required: true, description: "What to publish." }) },
    resolve: (_, { input: { file, ...options } }, { caller }) => publishSuiteFile(caller, file, options),
  }),
}));
