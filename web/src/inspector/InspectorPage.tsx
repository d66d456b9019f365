import { useQuery } from "@apollo/client/react";
import { Card } from "@mantine/core";
import { useSearchParams } from "react-router";
import { uncached } from "~/api/cache";
import { graphql } from "~/gql";
import { Empty, Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Explanation } from "./Explanation";
import { type Question, QuestionForm } from "./QuestionForm";

const ExplainAccess = graphql(`
  query ExplainAccess($email: String!, $type: String!, $id: ID) {
    explainAccess(email: $email, type: $type, id: $id) {
      ...Explanation
    }
  }
`);

/** The address holds the question, so that an answer can be shared as a link. */
export function InspectorPage() {
  const [params, setParams] = useSearchParams();
  const question = {
    email: params.get("email") ?? "",
    type: params.get("type") ?? "Application",
    id: params.get("id") ?? "",
  };
  return (
    <Page
      title="Access inspector"
      description="Why a person can or cannot read and change a row. The gateway and the database each answer for themselves."
    >
      <Card padding="md">
        <QuestionForm key={params.toString()} initial={question} onAsk={setParams} />
      </Card>
      {params.has("type") ? (
        <Answer {...question} />
      ) : (
        <Empty>Choose a person and a type. Add a row to see its moves and masks.</Empty>
      )}
    </Page>
  );
}

function Answer({ email, type, id }: Question) {
  const query = useQuery(ExplainAccess, {
    variables: { email, type, id: id || null },
    ...uncached,
  });
  return <Loaded query={query}>{({ explainAccess }) => explainAccess && <Explanation of={explainAccess} />}</Loaded>;
}
