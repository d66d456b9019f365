import { useQuery } from "@apollo/client/react";
import { Alert, Anchor, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { type Attachment, useAttach } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { OwnApplicationQuery, QuestionFragment } from "~/gql/graphql";
import { AnswerInputs, sendAnswers, type Typed } from "~/screening/answers";
import { CreateProfile } from "~/seeker/profile";
import { useSession } from "~/session/session";
import { Prose } from "~/ui/Facts";
import { FileField } from "~/ui/files";
import { Form } from "~/ui/Form";
import { ago } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { InquiryForm } from "./InquiryForm";
import { letterFor } from "./letter";

const OwnApplication = graphql(`
  query OwnApplication($jobId: ID!) {
    viewer {
      id
      candidate {
        id
        fullName
        resume {
          ...FileLink
        }
        jobInvitations(filter: { jobId: $jobId }, first: 1) {
          nodes {
            id
            message
            createdAt
          }
        }
        applications(filter: { jobId: $jobId }) {
          nodes {
            id
            appliedAt
            stage
          }
        }
      }
    }
  }
`);

const CreateApplication = graphql(`
  mutation CreateApplication($input: CreateApplicationInput!) {
    createApplication(input: $input) {
      id
    }
  }
`);

interface Props {
  jobId: string;
  questions: QuestionFragment[];
  /** Why the job takes no applications, if it does not. */
  closed?: string;
}

/** Whoever is signed in applies as themselves. A guest sends an inquiry. */
export function Apply(props: Props) {
  if (useSession().viewer) return <ApplyAsOneself {...props} />;
  return props.closed ? (
    <Alert color="gray">{props.closed}</Alert>
  ) : (
    <InquiryForm jobId={props.jobId} questions={props.questions} />
  );
}

function ApplyAsOneself({ jobId, questions, closed }: Props) {
  const query = useQuery(OwnApplication, { variables: { jobId } });
  return (
    <Loaded query={query}>
      {({ viewer }) => {
        const sent = viewer?.candidate?.applications.nodes[0];
        const isWithdrawn = sent?.stage === "WITHDRAWN";
        const invitation = viewer?.candidate?.jobInvitations.nodes[0];
        return (
          <>
            {invitation && (
              <Notice color="indigo" title={`The employer invited you to apply ${ago(invitation.createdAt)}`}>
                <Prose>{invitation.message}</Prose>
              </Notice>
            )}
            {closed && <Alert color="gray">{closed}</Alert>}
            {sent && (
              <Alert color={isWithdrawn ? "gray" : "teal"} title={`You applied ${ago(sent.appliedAt)}`}>
                {isWithdrawn ? `You withdrew${closed ? "" : ", and can apply again below"}. See` : "Follow it under"}{" "}
                <Anchor component={Link} to={`/applications?only=${sent.id}`} inherit>
                  My applications
                </Anchor>
                .
              </Alert>
            )}
            {(!sent || isWithdrawn) && !closed && (
              <ApplicationForm jobId={jobId} questions={questions} profile={viewer?.candidate} />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

type Profile = NonNullable<OwnApplicationQuery["viewer"]>["candidate"];

function ApplicationForm({ jobId, questions, profile }: Props & { profile: Profile | undefined }) {
  const user = useSession().viewer?.user;
  const createProfile = useWrite(CreateProfile);
  const create = useWrite(CreateApplication);
  const attach = useAttach();
  const letter = letterFor(jobId);
  const form = useForm({
    initialValues: { coverLetter: letter.read(), resumeId: null as Attachment, answers: {} as Typed },
    onValuesChange: letter.keep,
  });

  async function submit(values: typeof form.values) {
    await sendAnswers(questions, values.answers, async (answers) => {
      // Null would send no résumé, where leaving it out sends the profile's.
      const resumeId = (await attach(values, "resumeId")) ?? undefined;
      if (!profile && user) await createProfile({ input: { fullName: user.name, email: user.email, resumeId } });
      await create({ input: { jobId, coverLetter: values.coverLetter || null, resumeId, answers } });
    });
    letter.drop();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Send application">
      <Text size="sm" c="dimmed">
        You apply as {profile?.fullName ?? user?.name}.{" "}
        {profile
          ? "The employer also sees your profile."
          : "This makes you a profile with your name and address, which only employers that you apply to can see."}
      </Text>
      <AnswerInputs questions={questions} form={form} />
      <Textarea label="Cover letter" rows={6} {...form.getInputProps("coverLetter")} />
      <FileField
        kind="resume"
        label="Résumé"
        description={profile?.resume && `Leave it empty to send ${profile.resume.name} from your profile.`}
        {...form.getInputProps("resumeId")}
      />
    </Form>
  );
}
