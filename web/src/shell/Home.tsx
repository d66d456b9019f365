import { Navigate } from "react-router";
import { useSession } from "~/session/session";
import { sectionsOf } from "./sections";

export function Home() {
  return <Navigate to={sectionsOf(useSession().viewer)[0]?.links[0]?.to ?? "/jobs"} replace />;
}
