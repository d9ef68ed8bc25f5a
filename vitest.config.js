import { defineConfig } from "vitest/config";

/** A test's project is in its file's name: `dice.statistical.test.js`. The rest are quick. */
const SLOW = ["statistical", "cli", "browser"];
const filesOf = (name) => `test/**/*.${name}.test.js`;

export default defineConfig({
  test: {
    globalSetup: ["test/build.js"],
    reporters: ["dot"],
    maxWorkers: 2,
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.js"], exclude: SLOW.map(filesOf) } },
      ...SLOW.map((name) => ({ extends: true, test: { name, include: [filesOf(name)] } })),
    ],
  },
});
