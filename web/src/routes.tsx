import { Navigate, type RouteObject } from "react-router";
import { AccountPage } from "./account/AccountPage";
import { VerifyEmailPage } from "./account/VerifyEmailPage";
import { AuditPage } from "./audit/AuditPage";
import { MailboxPage } from "./demo/MailboxPage";
import { PersonaTablePage } from "./demo/PersonaTablePage";
import { CompanyPage } from "./employers/CompanyPage";
import { RegisterPage } from "./employers/RegisterPage";
import { InquiriesPage } from "./inquiries/InquiriesPage";
import { InspectorPage } from "./inspector/InspectorPage";
import { CalendarPage } from "./interviews/CalendarPage";
import { JobBoardPage } from "./jobs/JobBoardPage";
import { JobPage } from "./jobs/JobPage";
import { PostingsPage } from "./jobs/PostingsPage";
import { KeysPage } from "./keys/KeysPage";
import { OffersPage } from "./offers/OffersPage";
import { PipelinePage } from "./pipeline/PipelinePage";
import { ChangeQueuePage } from "./platform/ChangeQueuePage";
import { CredentialQueuePage } from "./platform/CredentialQueuePage";
import { EmployerQueuePage } from "./platform/EmployerQueuePage";
import { JobQueuePage } from "./platform/JobQueuePage";
import { PlatformOnly } from "./platform/PlatformOnly";
import { ReportQueuePage } from "./platform/ReportQueuePage";
import { ErasurePage } from "./privacy/ErasurePage";
import { MyReadersPage } from "./reads/MyReadersPage";
import { ReadsPage } from "./reads/ReadsPage";
import { MyReportsPage } from "./reports/MyReportsPage";
import { MyApplicationsPage } from "./seeker/MyApplicationsPage";
import { MyCredentialsPage } from "./seeker/MyCredentialsPage";
import { ProfilePage } from "./seeker/ProfilePage";
import { ForgotPasswordPage } from "./session/ForgotPasswordPage";
import { ResetPasswordPage } from "./session/ResetPasswordPage";
import { SessionProvider } from "./session/SessionProvider";
import { SignedIn } from "./session/SignedIn";
import { SignInRoute } from "./session/SignInPage";
import { SigningOn, SignOnPage } from "./session/SignOnPage";
import { ImportPage } from "./sheets/ImportPage";
import { Crashed, NotFound } from "./shell/Fallbacks";
import { Home } from "./shell/Home";
import { Shell } from "./shell/Shell";
import { Workspace } from "./shell/Workspace";
import { TalentPage } from "./talent/TalentPage";
import { JoinPage } from "./team/JoinPage";
import { TeamPage } from "./team/TeamPage";
import { WebhooksPage } from "./webhooks/WebhooksPage";

// The chart library is as large as the rest of the app, so the pages that draw charts load on demand.
const dashboard = { Component: async () => (await import("./dashboard/DashboardPage")).DashboardPage };
const overview = { Component: async () => (await import("./platform/OverviewPage")).OverviewPage };

const employerRoutes: RouteObject[] = [
  { path: "pipeline", Component: PipelinePage },
  { path: "interviews", Component: CalendarPage },
  { path: "offers", Component: OffersPage },
  { path: "jobs", Component: PostingsPage },
  { path: "inquiries", Component: InquiriesPage },
  { path: "talent", Component: TalentPage },
  { path: "import", Component: ImportPage },
  { path: "team", Component: TeamPage },
  { path: "dashboard", lazy: dashboard },
  { path: "company", Component: CompanyPage },
  { path: "keys", Component: KeysPage },
  { path: "webhooks", Component: WebhooksPage },
  { path: "inspector", Component: InspectorPage },
  { path: "audit", Component: AuditPage },
  { path: "reads", Component: ReadsPage },
];

const platformRoutes: RouteObject[] = [
  { index: true, element: <Navigate to="overview" replace /> },
  { path: "overview", lazy: overview },
  { path: "employers", Component: EmployerQueuePage },
  { path: "jobs", Component: JobQueuePage },
  { path: "changes", Component: ChangeQueuePage },
  { path: "credentials", Component: CredentialQueuePage },
  { path: "reports", Component: ReportQueuePage },
  { path: "audit", Component: AuditPage },
  { path: "reads", Component: ReadsPage },
  { path: "inspector", Component: InspectorPage },
  { path: "erasure", Component: ErasurePage },
];

const signedInRoutes: RouteObject[] = [
  { path: "applications", Component: MyApplicationsPage },
  { path: "profile", Component: ProfilePage },
  { path: "credentials", Component: MyCredentialsPage },
  { path: "reports", Component: MyReportsPage },
  { path: "readers", Component: MyReadersPage },
  { path: "account", Component: AccountPage },
  { path: "register", Component: RegisterPage },
  { path: "employers/:employerId", Component: Workspace, children: employerRoutes },
  { path: "platform", Component: PlatformOnly, children: platformRoutes },
];

export const routes: RouteObject[] = [
  {
    path: "sign-on",
    loader: async () => (await import("./session/signOn")).signOn(),
    Component: SignOnPage,
    HydrateFallback: SigningOn,
    ErrorBoundary: Crashed,
  },
  {
    element: (
      <SessionProvider>
        <Shell />
      </SessionProvider>
    ),
    ErrorBoundary: Crashed,
    HydrateFallback: () => null,
    children: [
      { index: true, Component: Home },
      { path: "sign-in", Component: SignInRoute },
      { path: "forgot-password", Component: ForgotPasswordPage },
      { path: "reset-password", Component: ResetPasswordPage },
      { path: "verify-email", Component: VerifyEmailPage },
      { path: "mailbox", Component: MailboxPage },
      { path: "join", Component: JoinPage },
      { path: "jobs", Component: JobBoardPage },
      { path: "jobs/:jobId", Component: JobPage },
      { path: "personas", Component: PersonaTablePage },
      { Component: SignedIn, children: signedInRoutes },
      { path: "*", Component: NotFound },
    ],
  },
];
