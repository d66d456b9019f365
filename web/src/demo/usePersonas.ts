import { use } from "react";
import { signIn } from "~/session/accounts";
import { useSession } from "~/session/session";
import { showError } from "~/ui/showError";
import { type Persona, personas } from "./personas";

export function usePersonas() {
  const { switchTo } = useSession();
  const become = ({ email, password }: Persona) => void signIn({ email, password }).then(switchTo, showError);
  return { personas: use(personas), become };
}
