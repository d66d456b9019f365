import { Outlet, useLocation } from "react-router";
import { useSession } from "./session";
import { SignInPage } from "./SignInPage";

/** Asks a guest to sign in, and then shows the page that they came for. */
export function SignedIn() {
  const { pathname, search, hash } = useLocation();
  return useSession().viewer ? <Outlet /> : <SignInPage returnTo={pathname + search + hash} />;
}
