import * as gql from "../src/gql/graphql";
import { callerAs, callerOf, present } from "./api";

export type Scene = Awaited<ReturnType<typeof sceneAt>>;

export function inDays(days: number) {
  return new Date(Date.now() + days * 86_400_000).toISOString();
}

/** Makes rows at Quillstone. Each test makes its own, so that none depends on what another left behind. */
export async function sceneAt(origin: string) {
  const [admin, platform] = await Promise.all([
    callerAs(origin, "Quillstone admin"),
    callerAs(origin, "Platform admin"),
  ]);
  const employerId = present((await admin(gql.ViewerDocument, {})).viewer?.memberships[0]).employer.id;

  async function draft(title: string, input?: Partial<gql.CreateJobInput>) {
    return present((await admin(gql.CreateJobDocument, { input: { employerId, title, ...input } })).createJob).id;
  }

  async function moveJob(id: string, to: gql.JobStatus, caller = admin) {
    const { list } = await caller(gql.PostingsDocument, { filter: { ids: [id] } });
    const { status, updatedAt } = present(list?.edges[0]).node;
    await caller(gql.MoveJobDocument, { id, from: status, to, ifUpdatedAt: updatedAt });
  }

  async function job(title: string, input?: Partial<gql.CreateJobInput>) {
    const id = await draft(title, input);
    await moveJob(id, "PENDING_REVIEW");
    await moveJob(id, "PUBLISHED", platform);
    return id;
  }

  async function inquiry(jobId: string, fullName: string) {
    const input = { jobId, fullName, email: `${fullName.replaceAll(" ", ".")}@mail.example` };
    return present((await callerOf(origin)(gql.CreateInquiryDocument, { input })).createInquiry).id;
  }

  /** Takes a new application through some stages. */
  async function advance(id: string, ...stages: gql.Stage[]) {
    for (const [index, to] of stages.entries()) {
      await admin(gql.MoveApplicationDocument, { id, from: stages[index - 1] ?? "APPLIED", to });
    }
  }

  /** An application that has passed through some stages. */
  async function applicant(jobId: string, fullName: string, ...stages: gql.Stage[]) {
    const ids = [await inquiry(jobId, fullName)];
    const sent = present((await admin(gql.InquiriesDocument, { filter: { ids } })).list?.edges[0]).node;
    const { moveInquiry } = await admin(gql.MoveInquiryDocument, {
      id: sent.id,
      from: "NEW",
      to: "CONVERTED",
      ifUpdatedAt: sent.updatedAt,
    });
    const { id } = present(moveInquiry?.application);
    await advance(id, ...stages);
    return id;
  }

  async function interview(applicationId: string, input?: Partial<gql.CreateInterviewInput>) {
    const made = await admin(gql.CreateInterviewDocument, {
      input: { applicationId, scheduledAt: inDays(3), ...input },
    });
    return present(made.createInterview).id;
  }

  async function offer(applicationId: string, states: gql.OfferStatus[], expiresAt?: string) {
    await admin(gql.CreateOfferDocument, {
      input: { applicationId, salary: "70000", currency: "EUR", salaryPeriod: "YEARLY", expiresAt },
    });
    let made = present((await admin(gql.ApplicationDocument, { id: applicationId })).application?.offers.nodes[0]);
    for (const to of states) {
      const { id, status, updatedAt } = made;
      made = present((await admin(gql.MoveOfferDocument, { id, from: status, to, ifUpdatedAt: updatedAt })).moveOffer);
    }
    return made;
  }

  const at = (page: string) => `/employers/${employerId}/${page}`;
  return { admin, platform, employerId, at, draft, moveJob, job, inquiry, advance, applicant, interview, offer };
}
