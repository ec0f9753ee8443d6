/** How fit a revision is to be the project. A draft never replaces a version that is fitter. */
export const FITNESS = {
  /** Or not checked. */
  broken: 0,
  /** Every page opens in the browser. */
  runs: 1,
  /** It passes every check, and every journey that passed before. It may still lack something new. */
  works: 2,
} as const;

/** A revision's score after a round of checks. */
export interface Standing {
  round: number;
  revisionId: string;
  fitness: number;
  /** It builds, and no journey that passed before now fails. */
  sound: boolean;
  /** How many journeys pass, and how many of the other checks do not. */
  passed: number;
  failedChecks: number;
  /** A fingerprint of each error, which stays the same when its line moves. */
  errors: string[];
  /** It gets past a check by silencing it or by deleting what was checked. */
  silenced: boolean;
  /** How many criteria are the tester's to see to, now that the app runs. */
  forTester: number;
  summaryChars: number;
}
