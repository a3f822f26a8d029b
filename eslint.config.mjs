import { createRequire } from 'node:module';

// The packages are installed beside the client tests.
const require = createRequire(new URL('tests/clients/', import.meta.url));
const { configs } = require('@eslint/js');
const globals = require('globals');

export default [
  {
    // These are older than the linter.
    ignores: [
      'docs/examples/',
      'tests/clients/{bench,support,browser.test,interpreter.test,mcp.test,wire.test}.js',
      'resources/cell/{browser_page,kernel,node_shim}.js',
    ],
  },
  configs.recommended,
  { files: ['**/*.mjs', 'tests/clients/*.js'], languageOptions: { globals: globals.node } },
  { files: ['resources/cell/browser_*.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
];
