import { Divider, Group, Rating, Select, Stack, Text } from "@mantine/core";
import { mayAddTo, mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { type ApplicationDetailsFragment, RejectionReason, type UpdateApplicationInput } from "~/gql/graphql";
import { InterviewCard } from "~/interviews/InterviewCard";
import { InterviewForm } from "~/interviews/InterviewForm";
import { OfferCard } from "~/offers/OfferCard";
import { OfferForm } from "~/offers/OfferForm";
import { CandidateFacts, CandidateHeading } from "~/talent/Candidate";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, FileLink, Prose, Section } from "~/ui/Facts";
import { formatDate, joined, labelOf, optionsOf } from "~/ui/format";
import { showError } from "~/ui/showError";
import { Status } from "~/ui/Status";
import { ApplicationMoves } from "./ApplicationMoves";
import { History } from "./History";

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
    candidate {
      ...Candidate
    }
  }
`);

const UpdateApplication = graphql(`
  mutation UpdateApplication($id: ID!, $input: UpdateApplicationInput!) {
    updateApplication(id: $id, input: $input) {
      id
      rating
      rejectionReason
    }
  }
`);

export function ApplicationDetails({ application }: { application: ApplicationDetailsFragment }) {
  const { id, stage, candidate, employer, interviews, offers } = application;
  const update = useWrite(UpdateApplication);
  const save = (input: UpdateApplicationInput) => void update({ id, input }).catch(showError);
  // A second live offer would be refused as a duplicate.
  const mayOffer =
    mayAddTo(application, "offers") &&
    offers.nodes.every(({ status }) => status === "DECLINED" || status === "WITHDRAWN");
  return (
    <Stack gap="lg">
      {candidate && <CandidateHeading candidate={candidate} />}
      <Group gap="xs">
        <Status of={stage} />
        <Text size="sm">{joined(application.job?.title, `applied ${formatDate(application.appliedAt)}`)}</Text>
      </Group>
      <Group gap={6}>
        <ApplicationMoves application={application} />
      </Group>
      <Divider />
      {candidate && <CandidateFacts candidate={candidate} />}
      <Divider />
      <Facts>
        <Fact label="Rating">
          <Masked row={application} field="rating">
            <Rating
              value={application.rating ?? 0}
              readOnly={!mayUpdate(application, "rating")}
              onChange={(rating) => save({ rating })}
            />
          </Masked>
        </Fact>
        <Fact label="Résumé sent">
          <Masked row={application} field="resume">
            {application.resume && <FileLink file={application.resume} />}
          </Masked>
        </Fact>
        <Fact label="Source">{labelOf(application.source)}</Fact>
        {stage === "REJECTED" && (
          <Fact label="Why rejected">
            <Masked row={application} field="rejectionReason">
              <Select
                aria-label="Why rejected"
                size="xs"
                data={optionsOf(RejectionReason)}
                value={application.rejectionReason ?? null}
                readOnly={!mayUpdate(application, "rejectionReason")}
                onChange={(rejectionReason) => save({ rejectionReason })}
              />
            </Masked>
          </Fact>
        )}
      </Facts>
      {application.coverLetter && (
        <Section title="Cover letter">
          <Prose>{application.coverLetter}</Prose>
        </Section>
      )}
      {(mayOffer || offers.nodes.length > 0) && (
        <Section
          title="Offers"
          action={
            mayOffer && (
              <DialogButton label="Draft an offer">
                {(close) => <OfferForm applicationId={id} onDone={close} />}
              </DialogButton>
            )
          }
        >
          {offers.nodes.map((offer) => (
            <OfferCard key={offer.id} offer={offer} />
          ))}
        </Section>
      )}
      <Section
        title="Interviews"
        action={
          mayAddTo(application, "interviews") &&
          employer && (
            <DialogButton label="Schedule an interview">
              {(close) => (
                <InterviewForm
                  applicationId={id}
                  employerId={employer.id}
                  round={interviews.nodes.length + 1}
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
          <InterviewCard key={interview.id} interview={interview} />
        ))}
      </Section>
      <Section title="History">
        <History application={application} />
      </Section>
    </Stack>
  );
}
