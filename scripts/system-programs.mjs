import { spawnSync } from "node:child_process";
import { locateChromium, locateProgram } from "../adapters/browser/locate.mjs";

/** @typedef {{ name: string, refresh?: string[], install: string[], packages: Record<string, string[]> }} Manager */

/** @type {Manager[]} */
const MANAGERS = [
  {
    name: "apt-get",
    refresh: ["update"],
    install: ["install", "-y"],
    packages: { bubblewrap: ["bubblewrap"], Chromium: ["chromium", "fonts-liberation"] },
  },
  { name: "dnf", install: ["install", "-y"], packages: { bubblewrap: ["bubblewrap"], Chromium: ["chromium"] } },
  {
    name: "pacman",
    install: ["-S", "--needed", "--noconfirm"],
    packages: { bubblewrap: ["bubblewrap"], Chromium: ["chromium"] },
  },
  { name: "zypper", install: ["install", "-y"], packages: { bubblewrap: ["bubblewrap"], Chromium: ["chromium"] } },
  { name: "apk", install: ["add"], packages: { bubblewrap: ["bubblewrap", "bash"], Chromium: ["chromium"] } },
  { name: "brew", install: ["install", "--cask"], packages: { Chromium: ["google-chrome"] } },
];

/**
 * Installs bubblewrap and a Chromium with the system's package manager, showing each command first.
 * Failing is not fatal: Forge still starts, refuses to run code, and says why.
 * @returns {void}
 */
export function installSystemPrograms() {
  const searchPath = process.env.PATH ?? "";
  const missing = [
    ...(process.platform === "linux" && !locateProgram("bwrap", searchPath) ? ["bubblewrap"] : []),
    ...(process.env.FORGE_CHROMIUM || locateChromium(searchPath) ? [] : ["Chromium"]),
  ];
  if (missing.length === 0) return;

  const needs = `Forge needs ${missing.join(" and ")}`;
  const manager = MANAGERS.find(({ name }) => locateProgram(name, searchPath));
  if (!manager) return console.error(`${needs}, and knows no package manager here. Install by hand, then start again.`);

  const prefix = process.getuid?.() === 0 || manager.name === "brew" ? [manager.name] : ["sudo", manager.name];
  const install = [...prefix, ...manager.install, ...missing.flatMap((program) => manager.packages[program] ?? [])];
  const commands = manager.refresh ? [[...prefix, ...manager.refresh], install] : [install];
  console.error(`${needs}. Installing with:\n\n${commands.map((command) => `  ${command.join(" ")}\n`).join("")}`);

  const statuses = commands.map(
    ([program = "", ...args]) => spawnSync(program, args, { stdio: ["inherit", 2, 2] }).status,
  );
  if (statuses.at(-1) !== 0)
    console.error("That did not work. Run it yourself as an administrator, then start again.\n");
}
