import type { Attachment } from "~/api/upload";
import { graphql } from "~/gql";
import { type ProfileFragment, ProfileVisibility, SeekingStatus } from "~/gql/graphql";
import type { Viewer } from "~/session/session";
import { payTermsOf } from "~/ui/values";
import { aboutOf } from "./About";

graphql(`
  fragment Profile on Candidate {
    ...Candidate
    profileVisibility
    shareSalary
    updatedAt
    avatar {
      ...FileLink
    }
    shown: credentials(filter: { status: [VERIFIED], expired: false }) {
      nodes {
        id
        credentialType {
          id
          name
        }
      }
    }
  }
`);

export const CreateProfile = graphql(`
  mutation CreateProfile($input: CreateCandidateInput!) {
    createCandidate(input: $input) {
      id
    }
  }
`);

export const UpdateProfile = graphql(`
  mutation UpdateProfile($id: ID!, $input: UpdateCandidateInput!, $ifUpdatedAt: DateTime) {
    updateCandidate(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      ...Profile
    }
  }
`);

/** A profile as its form holds it. A new one starts from the account. */
export function valuesOf(profile: ProfileFragment | null | undefined, user: Viewer["user"] | undefined) {
  return {
    ...aboutOf(profile),
    fullName: profile?.fullName ?? user?.name ?? "",
    email: (profile ? profile.email : user?.email) ?? "",
    avatarId: (profile?.avatar?.id ?? null) as Attachment,
    expectedSalaryMin: profile?.expectedSalaryMin ?? "",
    expectedSalaryMax: profile?.expectedSalaryMax ?? "",
    ...payTermsOf(profile),
    shareSalary: profile?.shareSalary ?? false,
    seekingStatus: profile?.seekingStatus ?? SeekingStatus.Open,
    profileVisibility: profile?.profileVisibility ?? ProfileVisibility.Hidden,
  };
}

export type ProfileValues = ReturnType<typeof valuesOf>;
