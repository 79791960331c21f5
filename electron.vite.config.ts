import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { CONTENT_SECURITY_POLICY } from './src/main/web/policy.ts';

/** The desktop host loads the page from a file, where no header can carry the policy. */
const policyInPage: Plugin = {
  name: 'content-security-policy',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY } },
  ],
};

export default defineConfig({
  main: {
    build: {
      target: 'node26',
      // A runner may be at work during a rebuild, and may yet load the chunks of its own build.
      emptyOutDir: false,
      // Every command and runner loads these, and loading their hundreds of files takes a third of a second.
      externalizeDeps: {
        exclude: ['zod', 'yaml', 'commander', 'log-update', 'lowdb', 'atomically', 'sirv', 'env-paths'],
      },
      rolldownOptions: {
        input: {
          analyst: 'src/main/analyst/worker.ts',
          batch: 'src/workers/batch.ts',
          cli: 'src/main/cli/index.ts',
          desktop: 'src/main/desktop/index.ts',
          keeper: 'src/main/scheduler/keeper.ts',
          probe: 'src/workers/probe.ts',
          runner: 'src/workers/runner.ts',
          worker: 'src/workers/worker.ts',
        },
        // Chunks lie beside the entries, so a path relative to import.meta.url means the same in all of them.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    // A sandboxed preload is one CommonJS file that can require only electron.
    build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [svelte({ configFile: false }), policyInPage],
    // The content security policy allows no fonts from data: addresses, so nothing is inlined.
    build: { target: 'es2025', minify: true, assetsInlineLimit: 0 },
  },
});
