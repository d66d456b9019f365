import { useQuery } from "@apollo/client/react";
import { Card, Switch } from "@mantine/core";
import { mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { JobSetupFragment } from "~/gql/graphql";
import { Criteria } from "~/scorecards/Criteria";
import { Questions } from "~/screening/Questions";
import { joined } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { useQuestion } from "~/ui/useQuestion";
import { whoSeesIt } from "./Confidential";
import { HiringTeam } from "./HiringTeam";
import { UpdateJob } from "./JobForm";

graphql(`
  fragment JobSetup on Job {
    id
    title
    status
    isConfidential
    scorecardCriteria
    updatedAt
    members(first: 100) {
      nodes {
        ...JobSeat
      }
    }
    questions(first: 30) {
      nodes {
        ...Question
        position
        updatedAt
        access {
          ...RowAccess
        }
      }
    }
    access {
      ...RowAccess
    }
  }
`);

const JobSetupDocument = graphql(`
  query JobSetup($id: ID!) {
    job(id: $id) {
      ...JobSetup
    }
  }
`);

/** How one job is run: who works on it, what applicants are asked, and what interviewers rate. */
export function JobSetup({ id }: { id: string }) {
  const query = useQuery(JobSetupDocument, { variables: { id } });
  return (
    <Loaded query={query}>
      {({ job }) =>
        job && (
          <>
            <Card>
              <ConfidentialSwitch job={job} />
            </Card>
            <HiringTeam job={job} />
            <Questions job={job} />
            <Criteria job={job} />
          </>
        )
      }
    </Loaded>
  );
}

function ConfidentialSwitch({ job }: { job: JobSetupFragment }) {
  const { id, title, isConfidential } = job;
  const update = useWrite(UpdateJob);
  const { ask, dialog } = useQuestion();
  const may = mayUpdate(job, "isConfidential");
  const team = new Intl.ListFormat("en").format([
    ...job.members.nodes.flatMap(({ user }) => user?.name ?? []),
    "the company's admins",
  ]);
  const isPublished = job.status === "PUBLISHED";

  function flip() {
    const label = isConfidential ? "Stop hiding it" : "Make confidential";
    ask({
      label,
      title: joined(label, title),
      question: isConfidential
        ? `All of the company's staff see ${title} at once, with its applicants and their interviews.${isPublished ? " It also goes on the public job board." : ""}`
        : `Of your colleagues, only ${team} keep ${title}. The others lose it at once, with its applicants, interviews, offers and notes, even if they are booked to interview.${isPublished ? " It leaves the job board, and nobody can apply." : ""} Those who have applied still see their own application.`,
      positive: !isConfidential,
      action: () => update({ id, input: { isConfidential: !isConfidential }, ifUpdatedAt: job.updatedAt }),
    });
  }

  return (
    <>
      <Switch
        label="Confidential"
        description={`${whoSeesIt}${may ? "" : " An admin or its hiring manager decides this."}`}
        wrapperProps={{ "data-action": true }}
        checked={isConfidential}
        disabled={!may}
        onChange={flip}
      />
      {dialog}
    </>
  );
}
