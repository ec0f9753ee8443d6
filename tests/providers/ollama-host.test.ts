import fc from "fast-check";
import { expect, test } from "vitest";
import { parseOllamaHost } from "../../adapters/providers/ollama-host.ts";
import { DEFAULT_URLS } from "../../adapters/providers/providers.ts";
import { hasCode } from "../../contracts/errors.ts";

test.each([
  [undefined, DEFAULT_URLS.ollama],
  [" '' ", DEFAULT_URLS.ollama],
  ["box", "http://box:11434"],
  ["1.2.3.4:1234", "http://1.2.3.4:1234"],
  [":1234", "http://127.0.0.1:1234"],
  ["box:80", "http://box"],
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["0", "http://127.0.0.1:11434"],
  ["http://0.0.0.0:1234", "http://127.0.0.1:1234"],
  ["::", "http://[::1]:11434"],
  ["[::]:1234", "http://[::1]:1234"],
  ["::1", "http://[::1]:11434"],
  ["[2001:db8::1]", "http://[2001:db8::1]:11434"],
  ["https://2001:db8::1", "https://[2001:db8::1]"],
  ["http://box", "http://box"],
  ["https://box", "https://box"],
  ["https://box:1234/", "https://box:1234"],
  ["ollama.com", "https://ollama.com"],
  ["box/ollama", "http://box:11434/ollama"],
  [' " box:1234 " ', "http://box:1234"],
  ["http://box:1234/api/", "http://box:1234"],
  ["https://box/ollama/v1", "https://box/ollama"],
  ["https://api/myapi", "https://api/myapi"],
])("%j is %s", (text, url) => {
  expect(parseOllamaHost(text)).toBe(url);
});

test.each([
  ["box:66000", "port"],
  ["box:-1", "port"],
  ["box:0", "port"],
  ["box:http", "port"],
  ["11434", "after a colon"],
  ["ftp://box", "http://"],
  ["http:/box", "two slashes"],
  ["my box", "space"],
  ["box?a=1", "query"],
  ["[::1", "port"],
  ["[box]", "neither a name"],
  ["1.2.3.400", "neither a name"],
])("%j is refused for its %s", (text, cause) => {
  const refusal = expect.objectContaining({ code: "invalid_config", message: expect.stringContaining(cause) });
  expect(() => parseOllamaHost(text)).toThrow(refusal);
});

test("a password is not quoted back", () => {
  expect(() => parseOllamaHost("https://me:hunter22@box")).toThrow(/^(?!.*hunter22).*password/);
});

test("any text is refused in words, or gives a URL that reads as itself", () => {
  const piece = fc.constantFrom(
    "http://",
    "box",
    ":",
    "::",
    "[",
    "]",
    "0",
    "80",
    "0.0.0.0",
    "/",
    "/api",
    "/v1",
    ".",
    "%",
    '"',
    " ",
  );
  const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
    let url: string;
    try {
      url = parseOllamaHost(pieces.join(""));
    } catch (error) {
      return hasCode(error, "invalid_config");
    }
    return URL.canParse(url) && parseOllamaHost(url) === url;
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
