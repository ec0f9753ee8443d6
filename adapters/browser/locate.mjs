// Plain JavaScript, because the set-up script uses it before anything is installed or built.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "microsoft-edge"];
const MAC_APPS = ["Chromium", "Google Chrome", "Microsoft Edge"].map(
  (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
);

/** @param {string} name @param {string} searchPath @returns {string | undefined} */
export function locateProgram(name, searchPath) {
  const folders = searchPath.split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** The machine's Chromium, or a browser built on it. @param {string} searchPath @returns {string | undefined} */
export function locateChromium(searchPath) {
  return NAMES.map((name) => locateProgram(name, searchPath)).find(Boolean) ?? MAC_APPS.find(existsSync);
}
