import { useQuery } from "@apollo/client/react";
import { Card, List, NumberInput, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { mayUpdate } from "~/access/access";
import { uncached } from "~/api/cache";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { RetentionFragment } from "~/gql/graphql";
import { ActionButton } from "~/ui/ActionButton";
import { DialogButton } from "~/ui/DialogButton";
import { Section } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { counted, formatDate, joined } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";

graphql(`
  fragment Retention on Employer {
    id
    retentionMonths
    access {
      ...RowAccess
    }
  }
`);

const RetentionPreview = graphql(`
  query RetentionPreview($employerId: ID!, $months: Int!) {
    retentionPreview(employerId: $employerId, months: $months) {
      endedBefore
      applications(first: 5) {
        totalCount
        nodes {
          id
          lastActivityAt
          candidate {
            id
            fullName
          }
          job {
            id
            title
          }
        }
      }
      inquiries {
        totalCount
      }
    }
  }
`);

const SetRetention = graphql(`
  mutation SetRetention($id: ID!, $months: Int) {
    updateEmployer(id: $id, input: { retentionMonths: $months }) {
      ...Retention
    }
  }
`);

export function Retention({ employer }: { employer: RetentionFragment }) {
  const { id, retentionMonths: months } = employer;
  const save = useWrite(SetRetention);
  const mayChange = mayUpdate(employer, "retentionMonths");
  return (
    <Card>
      <Section
        title="Retention"
        action={
          <DialogButton label={months ? "Change the period" : "Set a period"} title="Retention" hidden={!mayChange}>
            {(close) => <RetentionForm employer={employer} onDone={close} />}
          </DialogButton>
        }
      >
        <Text size="sm" c="dimmed">
          {months
            ? `Rejected and withdrawn applications, and refused inquiries, are anonymized ${counted(months, "month")} after they end. Hires are kept.`
            : "Ended applications are kept for as long as the applicant allows."}
        </Text>
        {months && mayChange && (
          <ActionButton variant="default" mr="auto" action={() => save({ id, months: null })}>
            Stop anonymizing
          </ActionButton>
        )}
      </Section>
    </Card>
  );
}

/** Nothing is saved before the preview of that very period has been shown. */
function RetentionForm({ employer, onDone }: { employer: RetentionFragment; onDone: () => void }) {
  const form = useForm<{ months: number | string }>({ initialValues: { months: employer.retentionMonths ?? 24 } });
  const [previewed, setPreviewed] = useState<number>();
  const months = Number(form.values.months);
  const asked = months === previewed;
  const query = useQuery(RetentionPreview, {
    variables: { employerId: employer.id, months },
    skip: !asked,
    ...uncached,
  });
  const ready = asked && !query.loading && query.data?.retentionPreview != null;
  const save = useWrite(SetRetention);

  async function submit() {
    if (!ready) return setPreviewed(months);
    await save({ id: employer.id, months });
    onDone();
  }

  return (
    <Form
      form={form}
      onSubmit={submit}
      submitLabel={ready ? `Anonymize after ${counted(months, "month")}` : "Preview"}
      submitColor={ready ? "red" : undefined}
    >
      <NumberInput
        label="Months after an application ends"
        required
        min={1}
        max={120}
        allowDecimal={false}
        data-autofocus
        {...form.getInputProps("months")}
      />
      {asked && (
        <Loaded query={query}>
          {({ retentionPreview: due }) =>
            due && (
              <>
                <Text size="sm">
                  Within the hour, this anonymizes what ended before {formatDate(due.endedBefore)}:{" "}
                  {counted(due.applications?.totalCount ?? 0, "application")} and{" "}
                  {due.inquiries?.totalCount.toLocaleString()} of your refused inquiries. Others follow when they are
                  that old. Names, contact details, files, notes and feedback go for good; stages, ratings and counts
                  stay.
                </Text>
                <List size="sm" aria-label="The first of them">
                  {due.applications?.nodes.map(({ id, candidate, job, lastActivityAt }) => (
                    <List.Item key={id}>
                      {joined(candidate?.fullName, job?.title, formatDate(lastActivityAt))}
                    </List.Item>
                  ))}
                </List>
              </>
            )
          }
        </Loaded>
      )}
    </Form>
  );
}
