import { use } from "react";
import { signIn } from "~/session/accounts";
import { useSession } from "~/session/session";
import { showError } from "~/ui/showError";
import { type Persona, personas } from "./personas";

export function usePersonas() {
  const { viewer, switchTo } = useSession();
  const become = ({ email, password }: Persona) => void signIn({ email, password }).then(switchTo, showError);
  const all = use(personas);
  return { personas: all, current: all.find(({ email }) => email === viewer?.user.email), become };
}
