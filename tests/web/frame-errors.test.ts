import fc from "fast-check";
import { expect, it } from "vitest";
import { FixRequest } from "../../contracts/proof.ts";
import { NO_ERRORS, withAllDismissed, withMessage } from "../../web/workspace/preview/frame-errors.ts";

const error = (message: unknown) => ({ type: "forge:error", message });

it("keeps only what the server takes, each message once, whatever the frame posts", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(" ", "\0", "\ud800", "again", `a${"😀".repeat(3000)}`),
    fc.anything(),
  );
  const message = fc.oneof(
    { arbitrary: fc.record({ type: fc.constant("forge:error"), message: text, stack: text, path: text }), weight: 5 },
    fc.anything(),
  );
  fc.assert(
    fc.property(fc.array(message, { maxLength: 60, size: "max" }), (messages) => {
      const { shown } = [...messages, error("last")].reduce(withMessage, NO_ERRORS);
      expect(FixRequest.parse({ errors: shown }).errors).toEqual(shown);
      expect(new Set(shown.map((each) => each.message)).size).toBe(shown.length);
      expect(shown.flatMap(Object.values).join()).not.toMatch(/[\0\p{Cs}]/u);
    }),
    { seed: 5 },
  );
});

it("keeps a dismissed error away until the app reloads", () => {
  const dismissed = withAllDismissed(withMessage(NO_ERRORS, error("Boom")));
  expect([error("Boom"), error("Bang")].reduce(withMessage, dismissed).shown).toEqual([{ message: "Bang" }]);
  expect([{ type: "forge:reset" }, error("Boom")].reduce(withMessage, dismissed).shown).toEqual([{ message: "Boom" }]);
});
