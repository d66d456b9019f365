/** The persona that the examples are written for. */
export const firstPersona = "talent1@quillstone.example";

const inheritance = `# Run this as the Quillstone recruiter, then
# change "Run as" and run it again.
#
# It has no filter. Interview has no tenant rule
# either: you see one only where you see its
# application.
query Inheritance {
  interviews(first: 3) {
    totalCount
    nodes {
      scheduledAt
      application {
        stage
        employer { name }
        candidate { fullName }
      }
    }
  }
}
`;

const masks = `# Masks are decided row by row. A recruiter sees
# an applicant's address from screening on, and
# an admin sees it from the start.
#
# maskedFields tells "hidden" from "empty".
query Masks {
  applied: applications(filter: { stage: [APPLIED] }, first: 1) {
    nodes { ...Contact }
  }
  screening: applications(filter: { stage: [SCREENING] }, first: 1) {
    nodes { ...Contact }
  }
}

fragment Contact on Application {
  candidate {
    fullName
    email
    access { maskedFields }
  }
}
`;

const refusedWrite = `# This is one of Harborline's published jobs.
#
# The Quillstone recruiter can read it but not
# pause it. The Harborline admin can, and can
# then move it back to PUBLISHED.
mutation RefusedWrite {
  moveJob(id: "9d852d69-8963-5784-8aa2-3c81334cadf3", to: PAUSED) {
    title
    status
    access { moves { to } }
  }
}
`;

const subscription = `# Run this, then move a card on Quillstone's
# pipeline in another tab.
#
# Each event is authorized when it is sent: as
# the Harborline admin, you would hear nothing.
subscription LiveMoves {
  applicationChanged {
    kind
    node {
      stage
      candidate { fullName }
      job { title }
    }
  }
}
`;

const signIn = `# A guest can read the job board. For more, run
# SignIn and put its token under Headers:
#
#   { "Authorization": "Bearer TOKEN" }
query Jobs {
  jobs(first: 5) {
    nodes { title employer { name } }
  }
}

mutation SignIn($email: String!, $password: String!) {
  signIn(email: $email, password: $password) { token }
}
`;

export const demoTabs = [inheritance, masks, refusedWrite, subscription].map((query) => ({ query }));
export const plainTabs = [{ query: signIn }];
