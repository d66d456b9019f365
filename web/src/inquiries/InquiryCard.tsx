import { Button, Group } from "@mantine/core";
import { use } from "react";
import { Link } from "react-router";
import { Masked } from "~/access/Masked";
import { forTheTeam, MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { panelLink } from "~/applications/ApplicationPanel";
import { MoveApplication, moveOf } from "~/applications/moves";
import { graphql } from "~/gql";
import type { InquiryCardFragment, InquiryStatus } from "~/gql/graphql";
import { Confidential } from "~/jobs/Confidential";
import { Answers } from "~/screening/answers";
import { settings } from "~/session/settings";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { FileLink } from "~/ui/files";
import { ago, formatDate, joined, labelOf } from "~/ui/format";
import type { Letter } from "~/ui/LetterInputs";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";

graphql(`
  fragment InquiryCard on Inquiry {
    id
    fullName
    email
    phone
    coverLetter
    status
    statusReason
    rejectionMessage
    createdAt
    updatedAt
    isConfidential
    answers(first: 30) {
      nodes {
        id
        questionText
        text
      }
    }
    resume {
      ...FileLink
    }
    job {
      id
      title
    }
    application {
      ...PipelineCard
      appliedAt
    }
    access {
      ...RowAccess
    }
  }
`);

const MoveInquiry = graphql(`
  mutation MoveInquiry($id: ID!, $from: InquiryStatus!, $to: InquiryStatus!, $reason: String, $ifUpdatedAt: DateTime!) {
    moveInquiry(id: $id, from: $from, to: $to, reason: $reason, ifUpdatedAt: $ifUpdatedAt) {
      ...InquiryCard
    }
  }
`);

const RejectInquiry = graphql(`
  mutation RejectInquiry(
    $id: ID!
    $from: InquiryStatus!
    $reason: String
    $message: String
    $sendMail: Boolean!
    $ifUpdatedAt: DateTime!
  ) {
    rejectInquiry(
      id: $id
      from: $from
      reason: $reason
      message: $message
      sendMail: $sendMail
      ifUpdatedAt: $ifUpdatedAt
    ) {
      ...InquiryCard
    }
  }
`);

const labels = { CONVERTED: "Add to pipeline", NEW: "Reopen", REJECTED: "Reject", SPAM: "Spam" };

/** An application that was made from an inquiry has its time. With any other, the person had applied already. */
function earlierApplication({ application, createdAt }: InquiryCardFragment) {
  return application && application.appliedAt !== createdAt ? application : undefined;
}

interface Props {
  inquiry: InquiryCardFragment;
  /** Adding it to the pipeline added nothing, and the person has to be shown why. */
  onRepeat: () => void;
}

export function InquiryCard({ inquiry, onRepeat }: Props) {
  const { id, status, fullName } = inquiry;
  const move = useWrite(MoveInquiry);
  const reject = useWrite(RejectInquiry);
  const { mail } = use(settings);
  const reopen = useWrite(MoveApplication);
  const earlier = earlierApplication(inquiry);

  const setAside = `${fullName} is not told, and the inquiry can be reopened.`;

  async function moveTo(to: InquiryStatus, reason?: string, letter?: Letter) {
    const seen = { id, from: status, reason, ifUpdatedAt: inquiry.updatedAt };
    if (letter) {
      await reject({ ...seen, ...letter });
      return;
    }
    const moved = (await move({ ...seen, to }))?.moveInquiry;
    if (moved && earlierApplication(moved)) onRepeat();
  }

  return (
    <RowCard
      row={inquiry}
      title={fullName}
      status={status}
      badge={<Confidential of={inquiry} />}
      subtitle={joined(inquiry.job?.title, ago(inquiry.createdAt))}
      actions={
        <>
          <MoveButtons
            row={inquiry}
            name={fullName}
            labels={labels}
            follows={{ REJECTED: mail ? "The inquiry can be reopened." : setAside, SPAM: setAside }}
            reasons={{ REJECTED: { ...forTheTeam, withLetter: mail }, SPAM: forTheTeam }}
            onMove={moveTo}
          />
          {inquiry.application && (
            <Button component={Link} to={panelLink(inquiry.application.id)} size="xs" variant="default" data-action>
              Open application
            </Button>
          )}
        </>
      }
    >
      {earlier && (
        <Notice>
          <Group justify="space-between" gap="xs">
            {fullName} also applied for this job on {formatDate(earlier.appliedAt)}, so no new card was added. That
            application stands at “{labelOf(earlier.stage)}”.
            {earlier.stage === "REJECTED" && (
              <MoveButtons
                row={earlier}
                labels={{ SCREENING: "Reopen at screening" }}
                onMove={(to) => reopen(moveOf(earlier, to))}
              />
            )}
          </Group>
        </Notice>
      )}
      <Facts>
        <Fact label="Email">
          <Masked row={inquiry} field="email" />
        </Fact>
        <Fact label="Phone">
          <Masked row={inquiry} field="phone" />
        </Fact>
        <Fact label="Résumé">{inquiry.resume && <FileLink file={inquiry.resume} />}</Fact>
        {inquiry.statusReason && (status === "REJECTED" || status === "SPAM") && (
          <Fact label="Reason given">{inquiry.statusReason}</Fact>
        )}
        {inquiry.rejectionMessage && <Fact label="Message to them">{inquiry.rejectionMessage}</Fact>}
      </Facts>
      <Answers of={inquiry.answers.nodes} />
      <Prose>{inquiry.coverLetter}</Prose>
    </RowCard>
  );
}
