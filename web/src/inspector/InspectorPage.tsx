import { useQuery } from "@apollo/client/react";
import { Button, Card, Group, Select, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { uncached } from "~/api/cache";
import { graphql } from "~/gql";
import type { ExplainAccessQueryVariables } from "~/gql/graphql";
import { useSession } from "~/session/session";
import { useEmployerIfAny } from "~/shell/Workspace";
import { addressWith, useParam } from "~/ui/address";
import { Section } from "~/ui/Facts";
import { Empty, Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Explanation } from "./Explanation";
import { finders } from "./finders";
import { RowPicker } from "./RowPicker";
import { WhoCan } from "./WhoCan";

const ExplainAccess = graphql(`
  query ExplainAccess($email: String!, $type: String!, $id: ID, $employerId: ID) {
    explainAccess(email: $email, type: $type, id: $id, employerId: $employerId) {
      ...Explanation
    }
  }
`);

// Nobody may ask about notifications, and an employer's admin not about reports either.
const unexplained = ["Notification"];
const unexplainedToEmployers = [...unexplained, "Report"];

/** The address holds the question, so that an answer can be shared as a link. */
export function InspectorPage() {
  const navigate = useNavigate();
  const employer = useEmployerIfAny();
  const leftOut = employer ? unexplainedToEmployers : unexplained;
  const types = useSession()
    .viewer?.readableTypes.filter((name) => !leftOut.includes(name))
    .toSorted();
  const [email, setEmail] = useParam("email");
  const [employerId, setEmployerId] = useParam("employer");
  const [askedType] = useParam("type");
  const [id] = useParam("id");
  const [asked, setAsked] = useState(0);
  const type = askedType ?? "Application";
  const finder = Object.entries(finders).find(([name]) => name === type)?.[1];
  const ask = (about: { type: string; id?: string }) => void navigate(addressWith({ id: undefined, ...about }));

  function explain() {
    if (!askedType) ask({ type, id });
    setAsked(asked + 1);
  }

  return (
    <Page
      title="Access inspector"
      description={
        employer
          ? `Who can see a row of ${employer.name}'s, and why a colleague can or cannot. It goes by their seats here alone.`
          : "Who can see a row, and why a person can or cannot read and change it. The gateway and the database each answer for themselves."
      }
    >
      <Card padding="md">
        <Stack gap="sm">
          <Group align="flex-end" gap="sm">
            <RowPicker
              label="Person"
              placeholder="A guest. Type a name or an address"
              flex="3 1 300px"
              finder={finders.User}
              by="email"
              value={email}
              onChange={setEmail}
            />
            {!employer && (
              <RowPicker
                label="Confined to"
                placeholder="No one employer"
                flex="2 1 200px"
                finder={finders.Employer}
                value={employerId}
                onChange={setEmployerId}
              />
            )}
          </Group>
          <Group align="flex-end" gap="sm">
            <Select
              label="Type"
              flex="1 1 190px"
              allowDeselect={false}
              data={types}
              value={type}
              onChange={(next) => next && ask({ type: next })}
            />
            {finder ? (
              <RowPicker
                key={type}
                label="Row"
                placeholder="The whole list. Type a name or paste an id"
                flex="5 1 330px"
                finder={finder}
                value={id}
                onChange={(next) => ask({ type, id: next })}
              />
            ) : (
              <TextInput
                key={`${type} ${id}`}
                label="Row"
                placeholder="The whole list. Paste an id"
                flex="5 1 330px"
                defaultValue={id}
                onBlur={({ currentTarget }) => ask({ type, id: currentTarget.value.trim() })}
              />
            )}
            <Button onClick={explain}>Explain</Button>
          </Group>
        </Stack>
      </Card>
      {id && (
        <Section key={`${asked} ${type} ${id}`} title="Who can see it">
          <WhoCan type={type} id={id} />
        </Section>
      )}
      {askedType || email ? (
        // Access may have changed since the same question was last asked, so each press starts afresh.
        <Answer key={asked} email={email ?? ""} type={type} id={id} employerId={employerId} />
      ) : (
        <Empty>Choose a person and a type. Add a row to see who can read it, with its moves and masks.</Empty>
      )}
    </Page>
  );
}

function Answer(variables: ExplainAccessQueryVariables) {
  const query = useQuery(ExplainAccess, { variables, ...uncached });
  return <Loaded query={query}>{({ explainAccess }) => explainAccess && <Explanation of={explainAccess} />}</Loaded>;
}
