import { nameOfType } from "~/api/words";
import { graphql } from "~/gql";
import { capitalised } from "~/ui/format";

graphql(`
  fragment WebhookCard on Webhook {
    id
    url
    types
    isActive
    rotatedAt
    updatedAt
    apiKey {
      id
      name
      expiresAt
      revokedAt
    }
    access {
      ...RowAccess
    }
  }
`);

export function labelOfType(type: string) {
  return capitalised(nameOfType(type));
}
