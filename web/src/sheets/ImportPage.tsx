import { useQuery } from "@apollo/client/react";
import { Button, Stack, Title } from "@mantine/core";
import { Link } from "react-router";
import { graphql } from "~/gql";
import { useEmployer } from "~/shell/Workspace";
import { addressWith, useParam } from "~/ui/address";
import { ago, capitalised, joined } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { RowCard } from "~/ui/RowCard";
import { outcomeOf } from "./import";
import { ImportSteps } from "./ImportSteps";
import { UploadForm } from "./UploadForm";

const Imports = graphql(`
  query Imports($employerId: ID!) {
    imports(employerId: $employerId) {
      ...ImportSummary
    }
  }
`);

export function ImportPage() {
  const [id, open] = useParam("import");
  const back = (
    <Button component={Link} to={addressWith({ import: null })} variant="default">
      Import another file
    </Button>
  );
  return (
    <Page
      title="Import"
      description="Bring in jobs first, then their applicants. You see what would happen before anything does."
      actions={id && back}
    >
      {id ? (
        <ImportSteps key={id} id={id} />
      ) : (
        <>
          <UploadForm onUploaded={open} />
          <Earlier />
        </>
      )}
    </Page>
  );
}

function Earlier() {
  const query = useQuery(Imports, { variables: { employerId: useEmployer().id } });
  return (
    <Loaded query={query}>
      {({ imports }) =>
        Boolean(imports?.length) && (
          <Stack gap="xs">
            <Title order={2}>Your latest imports</Title>
            {imports?.map((earlier) => (
              <RowCard
                key={earlier.id}
                title={earlier.fileName || "A file"}
                to={addressWith({ import: earlier.id })}
                status={earlier.status}
                subtitle={joined(capitalised(earlier.kind), ago(earlier.createdAt), outcomeOf(earlier))}
              />
            ))}
          </Stack>
        )
      }
    </Loaded>
  );
}
