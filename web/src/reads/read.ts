import { nameOfField } from "~/api/words";
import { graphql } from "~/gql";
import type { ReadEntryFragment, ReadKind } from "~/gql/graphql";

graphql(`
  fragment ReadEntry on ReadEvent {
    id
    kind
    subjectType
    subjectId
    shownFields
    createdAt
    apiKeyId
    apiKeyName
    reader {
      id
      name
    }
    employer {
      id
      name
    }
    subject {
      ...RowName
    }
    access {
      id
      maskedFields
    }
  }
`);

export const Reads = graphql(`
  query Reads($filter: ReadEventFilter!, $after: String) {
    list: readEvents(filter: $filter, after: $after) {
      edges {
        node {
          ...ReadEntry
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export const verbs: Record<ReadKind, string> = { VIEW: "saw", DOWNLOAD: "downloaded", EXPORT: "exported" };

const list = new Intl.ListFormat("en-GB");

/** What was shown, such as "email and phone". */
export function shownIn({ shownFields }: ReadEntryFragment) {
  const names = shownFields.map((field) => (/expectedSalary/i.test(field) ? "expected pay" : nameOfField(field)));
  return list.format(new Set(names)) || "details";
}
