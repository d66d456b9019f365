import { notifications } from "@mantine/notifications";

/** The server says only once, in its reply to a booking, who is busy. So this stays until it is closed. */
export function showWarnings(interview?: { warnings: string[] } | null) {
  if (!interview?.warnings.length) return;
  notifications.show({
    color: "orange",
    title: "Booked, but it clashes",
    message: `${interview.warnings.join(" ")} Reschedule it, or choose another interviewer.`,
    autoClose: false,
  });
}
