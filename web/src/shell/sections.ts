import {
  BadgeCheck,
  BriefcaseBusiness,
  Building2,
  CalendarDays,
  ChartColumn,
  Eraser,
  Eye,
  FileDiff,
  FileSignature,
  FileText,
  FileUp,
  Flag,
  Inbox,
  KeyRound,
  type LucideIcon,
  ScanEye,
  ScrollText,
  Search,
  SquareKanban,
  UserRound,
  Users,
  UserSearch,
  Webhook,
} from "lucide-react";
import type { Role } from "~/gql/graphql";
import type { Viewer } from "~/session/session";

export interface Link {
  label: string;
  to: string;
  icon: LucideIcon;
}

const employerLinks = [
  { label: "Pipeline", to: "pipeline", icon: SquareKanban, reads: "Application" },
  { label: "Interviews", to: "interviews", icon: CalendarDays, reads: "Interview" },
  { label: "Offers", to: "offers", icon: FileSignature, reads: "Offer", forHirers: true, orJobHirers: true },
  { label: "Jobs", to: "jobs", icon: BriefcaseBusiness, reads: "Job" },
  { label: "Inquiries", to: "inquiries", icon: Inbox, reads: "Inquiry" },
  { label: "Talent pool", to: "talent", icon: UserSearch, reads: "Candidate", forHirers: true },
  { label: "Import", to: "import", icon: FileUp, reads: "Job", forHirers: true, orJobHirers: true },
  { label: "Team", to: "team", icon: Users, reads: "EmployerMember" },
  { label: "Dashboard", to: "dashboard", icon: ChartColumn, reads: "Application" },
  { label: "Company", to: "company", icon: Building2, reads: "Employer" },
  { label: "API keys", to: "keys", icon: KeyRound, reads: "ApiKey" },
  { label: "Webhooks", to: "webhooks", icon: Webhook, reads: "Webhook" },
  { label: "Audit trail", to: "audit", icon: ScrollText, reads: "AuditEvent" },
  { label: "Read log", to: "reads", icon: Eye, reads: "AuditEvent" },
  { label: "Access inspector", to: "inspector", icon: ScanEye, reads: "EmployerMember", forAdmins: true },
];

const platformLinks = [
  { label: "Overview", to: "/platform/overview", icon: ChartColumn },
  { label: "Employers", to: "/platform/employers", icon: Building2 },
  { label: "Job reviews", to: "/platform/jobs", icon: BriefcaseBusiness },
  { label: "Changes", to: "/platform/changes", icon: FileDiff },
  { label: "Credentials", to: "/platform/credentials", icon: BadgeCheck },
  { label: "Reports", to: "/platform/reports", icon: Flag },
  { label: "Audit trail", to: "/platform/audit", icon: ScrollText },
  { label: "Read log", to: "/platform/reads", icon: Eye },
];

const inspector = { label: "Access inspector", to: "/platform/inspector", icon: ScanEye };
const erasure = { label: "Erase a person", to: "/platform/erasure", icon: Eraser };
const jobBoard = { label: "Job board", to: "/jobs", icon: Search };
const applications = { label: "My applications", to: "/applications", icon: FileText };
const profile = { label: "My profile", to: "/profile", icon: UserRound };
const credentials = { label: "My credentials", to: "/credentials", icon: BadgeCheck };
const readers = { label: "Who saw my details", to: "/readers", icon: Eye };
const register = { label: "Register an employer", to: "/register", icon: Building2 };

/** Only staff and the platform read an employer's members, and anyone else has no business on its pages. */
export function employerLinksFor(viewer: { readableTypes: string[]; roles: Role[] } | null | undefined) {
  if (!viewer?.readableTypes.includes("EmployerMember")) return [];
  // A viewer's seat reads some profiles, and a seeker their own offers, so the type alone does not open these pages.
  const isViewer =
    viewer.roles.includes("EMPLOYER_VIEWER") && !viewer.roles.some((role) => role.startsWith("PLATFORM"));
  const hiresForAJob = viewer.roles.includes("JOB_MANAGER") || viewer.roles.includes("JOB_RECRUITER");
  return employerLinks.filter(
    ({ reads, forHirers, orJobHirers, forAdmins }) =>
      viewer.readableTypes.includes(reads) &&
      (!forHirers || !isViewer || (orJobHirers && hiresForAJob)) &&
      (!forAdmins || viewer.roles.includes("EMPLOYER_ADMIN")),
  );
}

/** This goes by the role. `access` describes a row, and these pages are needed while their queues have none. */
export function platformLinksFor(viewer: Viewer | null): Link[] {
  const role = viewer?.user.platformRole;
  if (!role) return [];
  return role === "ADMIN" ? [...platformLinks, inspector, erasure] : platformLinks;
}

export function inspectorLinkFor(viewer: Viewer | null) {
  return platformLinksFor(viewer).find((link) => link === inspector);
}

export function personalSections(viewer: Viewer | null) {
  if (viewer?.candidate)
    return [{ title: "Find work", links: [applications, jobBoard, profile, credentials, readers] }];
  const findWork = { title: "Find work", links: viewer ? [jobBoard, profile] : [jobBoard] };
  const isStaff = Boolean(viewer?.memberships.length || platformLinksFor(viewer).length);
  return isStaff ? [findWork] : [findWork, { title: "Hire", links: [register] }];
}

/** Where the viewer's main work is. */
export function homeOf(viewer: Viewer | null) {
  const employer = viewer?.memberships[0]?.employer;
  if (platformLinksFor(viewer).length > 0) return "/platform/overview";
  if (employer) return `/employers/${employer.id}/pipeline`;
  return viewer?.candidate ? applications.to : jobBoard.to;
}
