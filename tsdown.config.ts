import { defineConfig } from "tsdown";

export default defineConfig({
  entry: "cli/forge.ts",
  platform: "node",
  fixedExtension: false,
  dts: false,
  // dist/web belongs to the client's build.
  clean: ["dist/*.js"],
  logLevel: "warn",
});
