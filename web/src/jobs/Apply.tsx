import { useQuery } from "@apollo/client/react";
import { Alert, Anchor, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { useUpload } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { ResumeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { ago } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { InquiryForm } from "./InquiryForm";

const OwnApplication = graphql(`
  query OwnApplication($jobId: ID!, $candidateId: ID!) {
    candidate(id: $candidateId) {
      id
      resume {
        ...FileLink
      }
      applications(filter: { jobId: $jobId }) {
        nodes {
          id
          appliedAt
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

/** Someone with a profile applies with it. Anyone else sends an inquiry. */
export function Apply({ jobId }: { jobId: string }) {
  const candidate = useSession().viewer?.candidate;
  return candidate ? <ApplicationForm jobId={jobId} candidateId={candidate.id} /> : <InquiryForm jobId={jobId} />;
}

function ApplicationForm({ jobId, candidateId }: { jobId: string; candidateId: string }) {
  const query = useQuery(OwnApplication, { variables: { jobId, candidateId } });
  const create = useWrite(CreateApplication);
  const upload = useUpload();
  const form = useForm({ initialValues: { coverLetter: "", resume: null as File | null } });

  async function submit({ coverLetter, resume }: typeof form.values) {
    await create({ input: { jobId, coverLetter: coverLetter || null, resumeId: await upload(resume) } });
  }

  return (
    <Loaded query={query}>
      {({ candidate }) => {
        const sent = candidate?.applications.nodes[0];
        return sent ? (
          <Alert color="teal" title={`You applied ${ago(sent.appliedAt)}`}>
            Follow it under{" "}
            <Anchor component={Link} to="/applications" inherit>
              My applications
            </Anchor>
            .
          </Alert>
        ) : (
          <Form form={form} onSubmit={submit} submitLabel="Send application">
            <Textarea label="Cover letter" rows={6} {...form.getInputProps("coverLetter")} />
            <ResumeInput
              description={candidate?.resume && `Leave it empty to send ${candidate.resume.name} from your profile.`}
              {...form.getInputProps("resume")}
            />
          </Form>
        );
      }}
    </Loaded>
  );
}
