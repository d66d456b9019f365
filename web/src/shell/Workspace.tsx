import { Navigate, Outlet, useMatch, useOutletContext, useParams } from "react-router";
import { detailsOf } from "~/api/errors";
import type { WorkspaceQuery } from "~/gql/graphql";
import { Closed, Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { EmployerScope } from "./EmployerScope";
import { NotFound } from "./Fallbacks";
import { employerLinksFor } from "./sections";
import { useWorkspace } from "./useWorkspace";

type Employer = NonNullable<WorkspaceQuery["employer"]> & {
  /** The pages that are open to the viewer here. */
  pages: string[];
  isPlatform: boolean;
  isViewer: boolean;
  isAdmin: boolean;
};

/** The pages of one employer. The key keeps one employer's filters and open panels from carrying over to the next. */
export function Workspace() {
  const { employerId = "" } = useParams();
  return (
    <EmployerScope key={employerId} employerId={employerId}>
      <Pages employerId={employerId} />
    </EmployerScope>
  );
}

/** A page that the viewer may not read here is refused, where its list would only look empty. */
function Pages({ employerId }: { employerId: string }) {
  const page = useMatch("/employers/:employerId/:page")?.params.page;
  const query = useWorkspace(employerId);
  if (detailsOf(query.error).field === "X-Employer-Id") return <NotFound />;
  return (
    <Loaded query={query}>
      {({ employer, viewer }) => {
        if (!employer) return <NotFound />;
        const pages = employerLinksFor(viewer).map(({ to }) => to);
        if (!page) return <Navigate to="pipeline" replace />;
        if (pages.includes(page)) {
          const isPlatform = viewer?.roles.some((role) => role.startsWith("PLATFORM")) ?? false;
          const isAdmin = viewer?.roles.includes("EMPLOYER_ADMIN") ?? false;
          const isViewer = !isPlatform && (viewer?.roles.includes("EMPLOYER_VIEWER") ?? false);
          return <Outlet context={{ ...employer, pages, isPlatform, isViewer, isAdmin } satisfies Employer} />;
        }
        return (
          <Page title={employer.name}>
            <Closed>
              {pages.length > 0
                ? `Your seat at ${employer.name} does not include this page. One of its admins can change your access level.`
                : `You have no active seat at ${employer.name}, so there is nothing that you may see here.`}
            </Closed>
          </Page>
        );
      }}
    </Loaded>
  );
}

export function useEmployer() {
  return useOutletContext<Employer>();
}

/** For a part that also stands on pages that are no employer's. */
export function useEmployerIfAny() {
  return useOutletContext<Employer | null | undefined>();
}
