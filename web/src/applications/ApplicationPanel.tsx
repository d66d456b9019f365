import { useApolloClient, useQuery } from "@apollo/client/react";
import { Drawer } from "@mantine/core";
import { useChanges } from "~/api/useChanges";
import { graphql } from "~/gql";
import { ScorecardsDocument } from "~/scorecards/Scorecards";
import { addressWith, useParam } from "~/ui/address";
import { Empty, Loaded, type Query } from "~/ui/Loaded";
import { ApplicationDetails } from "./ApplicationDetails";

const ApplicationDocument = graphql(`
  query Application($id: ID!) {
    application(id: $id) {
      ...ApplicationDetails
    }
  }
`);

/** A link that opens an application's panel over the page. The address holds it, so that it can be shared. */
export function panelLink(applicationId: string) {
  return addressWith({ application: applicationId });
}

export function ApplicationPanel() {
  const [id, setId] = useParam("application");
  // Escape reaches every open dialog, and is meant only for the one on top.
  const close = () => document.querySelector(".mantine-Modal-content") ?? setId(undefined);
  return (
    <Drawer opened={id !== undefined} onClose={close} title="Application">
      {id && <Contents key={id} id={id} />}
    </Drawer>
  );
}

/** Colleagues work on the application, its interviews, scorecards and offers while the panel is open. */
function Live({ employerId, query }: { employerId: string; query: Query<unknown> }) {
  const client = useApolloClient();
  useChanges("scorecards", employerId, { refetch: () => client.refetchQueries({ include: [ScorecardsDocument] }) });
  useChanges("applications", employerId, query);
  useChanges("interviews", employerId, query);
  useChanges("offers", employerId, query);
  return null;
}

function Contents({ id }: { id: string }) {
  const query = useQuery(ApplicationDocument, { variables: { id } });
  return (
    <Loaded query={query}>
      {({ application }) =>
        application ? (
          <>
            {application.employer && <Live employerId={application.employer.id} query={query} />}
            <ApplicationDetails application={application} />
          </>
        ) : (
          <Empty>There is no such application, or none that you may see.</Empty>
        )
      }
    </Loaded>
  );
}
