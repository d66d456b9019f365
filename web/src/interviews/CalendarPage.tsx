import { useQuery } from "@apollo/client/react";
import { ActionIcon, Button, Card, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useLive } from "~/api/useLive";
import { ApplicationPanel, panelLink } from "~/applications/ApplicationPanel";
import { graphql } from "~/gql";
import { useEmployer } from "~/shell/Workspace";
import { formatTime, joined, labelOf } from "~/ui/format";
import { Empty, Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { useEveryPage } from "~/ui/paging";
import { showError } from "~/ui/showError";
import { colorOf } from "~/ui/Status";
import classes from "./calendar.module.css";

const Calendar = graphql(`
  query Calendar($employerId: ID!, $from: DateTime!, $before: DateTime!, $after: String) {
    list: interviews(
      filter: { employerId: $employerId, scheduledFrom: $from, scheduledBefore: $before }
      first: 100
      after: $after
    ) {
      edges {
        node {
          id
          scheduledAt
          mode
          status
          application {
            id
            job {
              id
              title
            }
            candidate {
              id
              fullName
            }
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const InterviewChanged = graphql(`
  subscription InterviewChanged($employerId: ID!) {
    interviewChanged(employerId: $employerId) {
      id
    }
  }
`);

const daysShown = 21;

/** Local midnight, some days from this week's Monday. */
function dayAt(offset: number) {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - ((today.getDay() + 6) % 7) + offset);
}

export function CalendarPage() {
  const employerId = useEmployer().id;
  const [start, setStart] = useState(0);
  const [today] = useState(() => new Date().toDateString());
  const query = useQuery(Calendar, {
    variables: { employerId, from: dayAt(start).toISOString(), before: dayAt(start + daysShown).toISOString() },
  });
  const interviews = useEveryPage(query);
  useLive(InterviewChanged, { employerId }, () => void query.refetch().catch(showError));

  const days = Array.from({ length: daysShown }, (_, index) => dayAt(start + index));
  const actions = (
    <>
      <ActionIcon variant="default" size={36} aria-label="A week earlier" onClick={() => setStart(start - 7)}>
        <ChevronLeft size={16} />
      </ActionIcon>
      <Button variant="default" onClick={() => setStart(0)}>
        Today
      </Button>
      <ActionIcon variant="default" size={36} aria-label="A week later" onClick={() => setStart(start + 7)}>
        <ChevronRight size={16} />
      </ActionIcon>
    </>
  );
  return (
    <Page
      wide
      title="Interviews"
      description={new Intl.DateTimeFormat(undefined, { dateStyle: "long" }).formatRange(
        dayAt(start),
        dayAt(start + daysShown - 1),
      )}
      actions={actions}
    >
      <Loaded query={query}>
        {() => (
          <>
            {interviews.length === 0 && (
              <Empty>No interviews in these weeks. Schedule one from an applicant's panel in the pipeline.</Empty>
            )}
            <div className={classes.calendar}>
              {days.map((day) => (
                <div
                  key={day.getTime()}
                  className={classes.day}
                  aria-current={day.toDateString() === today ? "date" : undefined}
                >
                  <Text size="xs" fw={600} className={classes.date}>
                    {day.toLocaleDateString(undefined, { weekday: "short", day: "numeric", month: "short" })}
                  </Text>
                  {interviews
                    .filter(({ scheduledAt }) => new Date(scheduledAt).toDateString() === day.toDateString())
                    .map(({ id, scheduledAt, mode, status, application }) => (
                      <Card
                        key={id}
                        component={Link}
                        to={panelLink(application.id)}
                        className="pressable"
                        padding={8}
                        bg={`${colorOf(status)}.0`}
                      >
                        <Text size="xs" c="dimmed">
                          {joined(formatTime(scheduledAt), labelOf(status === "SCHEDULED" ? mode : status))}
                        </Text>
                        <Text size="sm" fw={600} truncate>
                          {application.candidate?.fullName}
                        </Text>
                        <Text size="xs" truncate>
                          {application.job?.title}
                        </Text>
                      </Card>
                    ))}
                </div>
              ))}
            </div>
          </>
        )}
      </Loaded>
      <ApplicationPanel />
    </Page>
  );
}
