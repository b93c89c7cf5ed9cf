import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const base = ['contract', 'sql'];
const compiler = [...base, 'checks', 'dsl', 'model', 'plan', 'render', 'compile'];

// What each stage may import. Data flows load -> model -> plan -> render -> output, and imports point left.
const mayImport = {
  contract: [],
  sql: ['contract'],
  checks: base,
  dsl: [...base, 'checks'],
  model: [...base, 'checks', 'dsl'],
  plan: [...base, 'checks', 'model'],
  render: [...base, 'plan'],
  compile: compiler,
  load: [...base, 'dsl', 'model'],
  output: [...base, 'render', 'compile'],
  diff: compiler,
  emit: [...base, 'render'],
  runtime: base,
  sandbox: [],
  local: [...compiler, 'load', 'output', 'sandbox'],
  import: [...base, 'checks', 'dsl', 'model', 'sandbox', 'local'],
  report: base,
};

const importRules = Object.entries(mayImport).map(([stage, allowed]) => {
  const banned = [...Object.keys(mayImport), 'cli'].filter((other) => other !== stage && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${banned.join('|')})/`,
      message: `${stage}/ may import only: ${allowed.join(', ') || 'itself'}.`,
    },
    ...(stage === 'sandbox' ? [] : [{ regex: '^@duckdb/', message: 'Only sandbox/engine/ touches DuckDB.' }]),
  ];
  return {
    files: [`src/${stage}/**/*.ts`],
    rules: { 'no-restricted-imports': ['error', { patterns }], 'no-console': 'error' },
  };
});

export default defineConfig(
  { ignores: ['dist', '.venvs', '.bench', 'test/golden', 'test/**/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: {
      globals: { console: 'readonly', process: 'readonly', URL: 'readonly', performance: 'readonly' },
    },
  },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  ...importRules,
  {
    // The emitter rewrites `a && b` to `a ? b : false`, which is exact only for booleans.
    files: ['src/runtime/**/*.ts', 'src/contract/**/*.ts'],
    rules: {
      '@typescript-eslint/strict-boolean-expressions': [
        'error',
        { allowString: false, allowNumber: false, allowNullableObject: false },
      ],
    },
  },
);
