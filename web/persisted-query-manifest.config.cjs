const { fromGraphQLCodegenPersistedDocuments } = require("@apollo/generate-persisted-query-manifest");

module.exports = { documents: fromGraphQLCodegenPersistedDocuments("src/gql/persisted-documents.json") };
