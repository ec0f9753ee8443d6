import { z } from "zod";

export const CriterionResult = z.object({
  /** C-1, C-2… within its project. */
  id: z.string(),
  text: z.string(),
  /** Whether this run's request brought it, reworded it, or left it as it was. */
  origin: z.enum(["new", "changed", "earlier"]),
  /** For a changed one: its earlier text, and the words of the request that changed it. */
  was: z.string().nullable(),
  because: z.string().nullable(),
  /** `untested`: it has no journey yet, or the app did not get far enough to run it. */
  status: z.enum(["passed", "failed", "untested"]),
  /** It passed before this run, and fails now. */
  regressed: z.boolean(),
  /** This run pointed one of its steps at another element. */
  rebound: z.boolean(),
  /** Its journey in words, and the index of the step that failed. */
  steps: z.array(z.string()),
  failedStep: z.number().nullable(),
  /** Why it failed or is untested. */
  detail: z.string().nullable(),
  /** The page where the journey ended: `GET /api/projects/:id/screenshots/:screenshot`. */
  screenshot: z.string().nullable(),
});
export type CriterionResult = z.infer<typeof CriterionResult>;

export const RetiredCriterion = z.object({ id: z.string(), text: z.string(), because: z.string() });
export type RetiredCriterion = z.infer<typeof RetiredCriterion>;

export const Proof = z.object({
  /** Every check passed, and so did a journey for each thing that was asked for. */
  proven: z.boolean(),
  criteria: z.array(CriterionResult),
  /** Those that this run's request did away with. */
  retired: z.array(RetiredCriterion),
  /** What is still wrong or unproven, in plain sentences. */
  wrong: z.array(z.string()),
  /** What only seems to work, in plain sentences. */
  pretend: z.array(z.string()),
});
export type Proof = z.infer<typeof Proof>;

/** An error that the user met in the preview. */
export const PreviewError = z.object({
  message: z.string().trim().min(1).max(2000),
  stack: z.string().max(4000).optional(),
  /** The app's address at the time. */
  path: z.string().max(500).optional(),
});
export type PreviewError = z.infer<typeof PreviewError>;

export const FixRequest = z.object({ errors: z.array(PreviewError).min(1).max(10) });
export type FixRequest = z.infer<typeof FixRequest>;
