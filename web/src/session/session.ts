import { createContext, use } from "react";
import { graphql } from "~/gql";
import type { ViewerQuery } from "~/gql/graphql";

export const ViewerDocument = graphql(`
  query Viewer {
    viewer {
      id
      readableTypes
      user {
        id
        name
        email
        platformRole
      }
      candidate {
        id
      }
      memberships {
        id
        employer {
          id
          name
          shortName
        }
      }
    }
  }
`);

export type Viewer = NonNullable<ViewerQuery["viewer"]>;

export interface Session {
  token: string | null;
  /** Null for a guest. */
  viewer: Viewer | null;
  /** Ends this session and goes on with another token, or as a guest. */
  switchTo: (token: string | null, path?: string) => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider.");
  return session;
}
