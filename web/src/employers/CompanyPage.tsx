import { useQuery } from "@apollo/client/react";
import { graphql } from "~/gql";
import type { EmployerStatus } from "~/gql/graphql";
import { OfferPaySwitch } from "~/offers/OfferPaySwitch";
import { Retention } from "~/privacy/Retention";
import { useEmployer } from "~/shell/Workspace";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { EmployerCard } from "./EmployerCard";

const Company = graphql(`
  query Company($id: ID!) {
    employer(id: $id) {
      ...EmployerCard
      ...Retention
    }
  }
`);

const standings: Record<EmployerStatus, string> = {
  DRAFT: "Step 1 of 3: an admin submits these details for verification. Jobs can be drafted meanwhile.",
  PENDING: "Step 2 of 3: the platform's staff are checking these details.",
  ENDORSED: "Step 3 of 3: the details are checked, and a platform admin has the last word.",
  VERIFIED: "Verified: it can publish jobs and search the talent pool.",
  REJECTED: "Verification was refused. An admin can mend the details and submit them again.",
  SUSPENDED: "Suspended by the platform: its jobs are off the board, and the talent pool is closed to it.",
};

export function CompanyPage() {
  const { id, status } = useEmployer();
  const query = useQuery(Company, { variables: { id } });
  return (
    <Page title="Company" description={standings[status]}>
      <Loaded query={query}>
        {({ employer }) =>
          employer && (
            <>
              <EmployerCard employer={employer} />
              <OfferPaySwitch employer={employer} />
              <Retention employer={employer} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
