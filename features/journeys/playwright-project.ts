const MANIFEST = {
  name: "e2e",
  private: true,
  type: "module",
  scripts: { test: "playwright test" },
  devDependencies: { "@playwright/test": "1.66.1" },
};

const CONFIG = `import { defineConfig } from "@playwright/test";

const PORT = 5183;
const baseURL = process.env.BASE_URL ?? \`http://127.0.0.1:\${PORT}\`;

export default defineConfig({
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 10_000 },
  use: {
    baseURL,
    viewport: { width: 1280, height: 800 },
    locale: "en-US",
    timezoneId: "UTC",
    contextOptions: { reducedMotion: "reduce" },
    actionTimeout: 10_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
  webServer: process.env.BASE_URL
    ? undefined
    : { command: \`npm run dev -- --host 127.0.0.1 --port \${PORT} --strictPort\`, cwd: "..", url: baseURL },
});
`;

const README = `# End-to-end tests

One Playwright test for each of the app's acceptance criteria. Put this folder beside the app's \`package.json\`,
install the app's packages, and run:

\`\`\`sh
cd e2e
npm install
npx playwright install chromium
npm test
\`\`\`

| Variable | Effect |
|---|---|
| \`BASE_URL\` | Tests the app at this address, and starts no dev server |
| \`CHROMIUM\` | The path of a Chromium to use in place of Playwright's |

The tests are in \`journeys.spec.ts\`. The \`app\` fixture in \`support.ts\` returns ordinary locators, which ignore case,
prefer an exact match, and leave out what is hidden or behind a dialog. An uncaught error fails the test.
`;

export const PROJECT_FILES = {
  "package.json": `${JSON.stringify(MANIFEST, null, 2)}\n`,
  "playwright.config.ts": CONFIG,
  "README.md": README,
  ".gitignore": "node_modules\ntest-results\nplaywright-report\n",
};
