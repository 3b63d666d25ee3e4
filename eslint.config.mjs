export default [
  {
    files: ["src/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { document: "readonly", fetch: "readonly", history: "readonly", location: "readonly" },
    },
    rules: {
      eqeqeq: "error",
      "no-implied-eval": "error",
      "no-shadow": "error",
      "no-undef": "error",
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-var": "error",
      "prefer-const": "error",
      "require-await": "error",
    },
  },
];
