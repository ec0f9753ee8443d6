import { expect, test } from "vitest";
import type { Standing } from "../../contracts/standing.ts";
import { bestOf, hasGoneAstray, hasStalled } from "../../features/runs/standing.ts";

/** A round is its errors, a letter each, then `+` for each journey that passes, `!` for each further failed check, `~` if it silences one, `#` if it does not build. */
function rounds(written: string): Standing[] {
  return written.split(" ").map((text, round) => ({
    round,
    revisionId: `${round}`,
    errors: text.match(/[a-z]/g) ?? [],
    passed: text.split("+").length - 1,
    failedChecks: text.split("!").length,
    silenced: text.includes("~"),
    fitness: 0,
    sound: !text.includes("#"),
    forTester: 0,
    summaryChars: 0,
  }));
}

test.each([
  ["a a a", true],
  ["a ab abc", true],
  ["a b a b", true],
  ["a b~ c~", true],
  ["a+++ b++ c+", true],
  ["a a", false],
  ["a a b b", false],
  ["aaa aa a", false],
  ["a bcd bc b", false],
])("whether the rounds %s have stalled: %s", (written, stalled) => {
  expect(hasStalled(rounds(written))).toBe(stalled);
});

test.each([
  ["a!! bcdef", 1],
  ["abc++ d+", 0],
  ["abc d~", 0],
  ["ab+ c++#", 0],
  ["ab a c", 1],
])("the best of %s is round %i", (written, round) => {
  expect(bestOf(rounds(written)).round).toBe(round);
});

test.each([
  ["a+ b", false],
  ["a+ b c", true],
  ["a bcd bc", false],
  ["a b! c!", true],
])("whether the rounds %s have gone astray: %s", (written, astray) => {
  expect(hasGoneAstray(rounds(written))).toBe(astray);
});
