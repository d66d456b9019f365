import {
  BadgeCheck,
  BriefcaseBusiness,
  Building2,
  CalendarDays,
  ChartColumn,
  FileSignature,
  FileText,
  Flag,
  Inbox,
  type LucideIcon,
  ScanEye,
  Search,
  SquareKanban,
  UserRound,
  Users,
  UserSearch,
} from "lucide-react";
import type { Viewer } from "~/session/session";

export interface Section {
  title: string;
  links: { label: string; to: string; icon: LucideIcon }[];
}

const employerLinks = [
  { label: "Pipeline", to: "pipeline", icon: SquareKanban, reads: "Application" },
  { label: "Interviews", to: "interviews", icon: CalendarDays, reads: "Interview" },
  { label: "Offers", to: "offers", icon: FileSignature, reads: "Offer" },
  { label: "Jobs", to: "jobs", icon: BriefcaseBusiness, reads: "Job" },
  { label: "Inquiries", to: "inquiries", icon: Inbox, reads: "Inquiry" },
  { label: "Talent pool", to: "talent", icon: UserSearch, reads: "Candidate" },
  { label: "Team", to: "team", icon: Users, reads: "EmployerMember" },
  { label: "Dashboard", to: "dashboard", icon: ChartColumn, reads: "Application" },
];

const platformLinks = [
  { label: "Overview", to: "/platform/overview", icon: ChartColumn },
  { label: "Employers", to: "/platform/employers", icon: Building2 },
  { label: "Job reviews", to: "/platform/jobs", icon: BriefcaseBusiness },
  { label: "Credentials", to: "/platform/credentials", icon: BadgeCheck },
  { label: "Reports", to: "/platform/reports", icon: Flag },
];

const inspector = { label: "Access inspector", to: "/platform/inspector", icon: ScanEye };
const jobBoard = { label: "Job board", to: "/jobs", icon: Search };
const applications = { label: "My applications", to: "/applications", icon: FileText };
const profile = { label: "My profile", to: "/profile", icon: UserRound };

/** The navigation, with the viewer's main work first. It decides what is offered; the server decides what is allowed. */
export function sectionsOf(viewer: Viewer | null): Section[] {
  if (!viewer) return [{ title: "Find work", links: [jobBoard] }];
  const { platformRole } = viewer.user;
  const platform = {
    title: "Platform",
    links: platformRole === "ADMIN" ? [...platformLinks, inspector] : platformLinks,
  };
  const employers = viewer.memberships.map(({ employer }) => ({
    title: employer.shortName ?? employer.name,
    links: employerLinks
      .filter((link) => viewer.readableTypes.includes(link.reads))
      .map((link) => ({ ...link, to: `/employers/${employer.id}/${link.to}` })),
  }));
  const seeker = {
    title: "Find work",
    links: viewer.candidate ? [applications, jobBoard, profile] : [jobBoard, profile],
  };
  return [...(platformRole ? [platform] : []), ...employers, seeker];
}
