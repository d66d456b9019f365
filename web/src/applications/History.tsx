import { Box, Text, Timeline } from "@mantine/core";
import { graphql } from "~/gql";
import type { ProgressFragment } from "~/gql/graphql";
import { formatDateTime, labelOf } from "~/ui/format";
import { Notice } from "~/ui/Notice";

graphql(`
  fragment Progress on Application {
    id
    rejectionMessage
    answers(first: 30) {
      nodes {
        id
        questionText
        text
      }
    }
    stageChanges(last: 50) {
      nodes {
        id
        to
        createdAt
      }
    }
    interviews(first: 50) {
      nodes {
        ...InterviewCard
      }
    }
    offers(first: 20) {
      nodes {
        ...OfferCard
      }
    }
  }
`);

export function History({ application }: { application: ProgressFragment }) {
  const steps = application.stageChanges.nodes;
  return (
    <Box component="figure" m={0} aria-label="History">
      <Timeline active={steps.length - 1} bulletSize={12} lineWidth={2}>
        {steps.map((step) => (
          <Timeline.Item
            key={step.id}
            title={
              <Text size="sm" fw={500} lh={1}>
                {labelOf(step.to)}
              </Text>
            }
          >
            <Text size="xs" c="dimmed">
              {formatDateTime(step.createdAt)}
            </Text>
          </Timeline.Item>
        ))}
      </Timeline>
    </Box>
  );
}

export function RejectionMessage({ application: { rejectionMessage } }: { application: ProgressFragment }) {
  if (!rejectionMessage) return null;
  return (
    <Notice color="gray" title="The employer's message" style={{ whiteSpace: "pre-line" }}>
      {rejectionMessage}
    </Notice>
  );
}
