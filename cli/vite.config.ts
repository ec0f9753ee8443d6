import { defineConfig } from "vite";

export default defineConfig({
  build: {
    ssr: "forge.ts",
    outDir: "../dist/cli",
    emptyOutDir: true,
    target: "node20",
    rolldownOptions: { output: { chunkFileNames: "[name]-[hash].js" } },
  },
});
