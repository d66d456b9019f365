import type { CodegenConfig } from "@graphql-codegen/cli";

export default {
  schema: "../graph/*.graphqls",
  documents: ["src/**/*.{ts,tsx}", "!src/gql/**"],
  // Enums keep the schema's order, which the pipeline's columns and the selects follow.
  config: { sort: false },
  generates: {
    "src/gql/": {
      preset: "client",
      presetConfig: { fragmentMasking: false, persistedDocuments: true },
      config: {
        enumsAsConst: true,
        useTypeImports: true,
        strictScalars: true,
        scalars: { Date: "string", DateTime: "string", Decimal: "string" },
      },
    },
  },
} satisfies CodegenConfig;
