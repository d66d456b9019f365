import { Divider, Group, Stack, Text } from "@mantine/core";
import { isMasked, mayAddTo } from "~/access/access";
import { Masked } from "~/access/Masked";
import { graphql } from "~/gql";
import type { ApplicationDetailsFragment } from "~/gql/graphql";
import { InspectLink } from "~/inspector/InspectLink";
import { InterviewCard } from "~/interviews/InterviewCard";
import { InterviewForm } from "~/interviews/InterviewForm";
import { Confidential } from "~/jobs/Confidential";
import { Notes } from "~/notes/Notes";
import { OfferCard } from "~/offers/OfferCard";
import { OfferForm } from "~/offers/OfferForm";
import { Scorecards } from "~/scorecards/Scorecards";
import { Answers } from "~/screening/answers";
import { CorrectProfile } from "~/sourcing/CorrectProfile";
import { CandidateFacts, CandidateHeading } from "~/talent/Candidate";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose, Section } from "~/ui/Facts";
import { FileLink } from "~/ui/files";
import { formatDate, joined, labelOf } from "~/ui/format";
import { Status } from "~/ui/Status";
import { ApplicationMoves } from "./ApplicationMoves";
import { Assessment } from "./Assessment";
import { History, RejectionMessage } from "./History";

graphql(`
  fragment ApplicationDetails on Application {
    ...PipelineCard
    ...Progress
    appliedAt
    source
    coverLetter
    rejectionReason
    resume {
      ...FileLink
    }
    employer {
      id
    }
    job {
      id
      scorecardCriteria
    }
    candidate {
      ...Sourced
    }
  }
`);

export function ApplicationDetails({ application }: { application: ApplicationDetailsFragment }) {
  const { id, stage, candidate, employer, interviews, offers } = application;
  // A second live offer would be refused as a duplicate.
  const mayOffer =
    mayAddTo(application, "offers") &&
    offers.nodes.every(({ status }) => ["DECLINED", "WITHDRAWN", "REPLACED"].includes(status));
  // A colleague who is also the applicant reads nothing that the others think of them.
  const isAssessor = !isMasked(application, "rating");
  return (
    <Stack gap="lg">
      {candidate && <CandidateHeading candidate={candidate} />}
      <Group gap="xs">
        <Status of={stage} />
        <Confidential of={application} />
        <Text size="sm">{joined(application.job?.title, `applied ${formatDate(application.appliedAt)}`)}</Text>
      </Group>
      <Group gap={6}>
        <ApplicationMoves application={application} />
        {candidate && <CorrectProfile candidate={candidate} />}
        <InspectLink type="Application" id={id} />
      </Group>
      <Divider />
      {candidate && <CandidateFacts candidate={candidate} />}
      <Divider />
      <Facts>
        <Assessment application={application} />
        <Fact label="Résumé sent">
          <Masked row={application} field="resume">
            {application.resume && <FileLink file={application.resume} />}
          </Masked>
        </Fact>
        <Fact label="Source">{labelOf(application.source)}</Fact>
      </Facts>
      {application.coverLetter && (
        <Section title="Cover letter">
          <Prose>{application.coverLetter}</Prose>
        </Section>
      )}
      {application.answers.nodes.length > 0 && (
        <Section title="Answers">
          <Answers of={application.answers.nodes} />
        </Section>
      )}
      {employer && isAssessor && <Notes application={application} employerId={employer.id} />}
      <Section
        title="Offers"
        action={
          <DialogButton label="Draft an offer" hidden={!mayOffer}>
            {(close) => <OfferForm applicationId={id} onDone={close} />}
          </DialogButton>
        }
      >
        {offers.nodes.length === 0 && (
          <Text size="sm" c="dimmed">
            <Masked row={application} field="offers">
              {stage === "OFFER" ? "None yet." : "None. One can be drafted at the offer stage."}
            </Masked>
          </Text>
        )}
        {offers.nodes.map((offer) => (
          <OfferCard key={offer.id} offer={offer} applicant={candidate?.fullName} />
        ))}
      </Section>
      <Section
        title="Interviews"
        action={
          employer && (
            <DialogButton label="Schedule an interview" hidden={!mayAddTo(application, "interviews")}>
              {(close) => (
                <InterviewForm
                  employerId={employer.id}
                  first={{ applicationId: id, round: interviews.nodes.length + 1 }}
                  onDone={close}
                />
              )}
            </DialogButton>
          )
        }
      >
        {interviews.nodes.length === 0 && (
          <Text size="sm" c="dimmed">
            None yet.
          </Text>
        )}
        {interviews.nodes.map((interview) => (
          <InterviewCard
            key={interview.id}
            interview={interview}
            applicant={candidate?.fullName}
            employerId={employer?.id}
          >
            {isAssessor && (
              <Scorecards
                interviewId={interview.id}
                applicant={candidate?.fullName}
                criteria={application.job?.scorecardCriteria ?? []}
                resume={application.resume}
              />
            )}
          </InterviewCard>
        ))}
      </Section>
      <Section title="History">
        <History application={application} />
        <RejectionMessage application={application} />
      </Section>
    </Stack>
  );
}
