import { Navigate } from "react-router";
import { usePersonas } from "~/demo/usePersonas";
import { WelcomePage } from "~/demo/WelcomePage";
import { useSession } from "~/session/session";
import { homeOf } from "./sections";

export function Home() {
  const { viewer } = useSession();
  const { personas } = usePersonas();
  if (!viewer && personas.length > 0) return <WelcomePage />;
  return <Navigate to={homeOf(viewer)} replace />;
}
