import { labelOf } from "~/ui/format";

// The API's names, as a person would say them. A name that is not listed reads well once it is split into words.

const fields: Record<string, string> = {
  acceptedAt: "time of acceptance",
  apiKey: "API key",
  appliedAt: "time of applying",
  approvedBy: "approver",
  avatar: "photo",
  certificateNo: "certificate number",
  credentialType: "kind of credential",
  currentTitle: "job title",
  durationMinutes: "length",
  educationMin: "education",
  employmentType: "contract",
  expectedSalaryMax: "upper pay",
  expectedSalaryMin: "lower pay",
  experienceMinYears: "years of experience",
  experienceYears: "years of experience",
  expiresAt: "closing date",
  handledBy: "reviewer",
  headcount: "number of openings",
  intro: "introduction",
  isActive: "whether it is active",
  isConfidential: "whether it is confidential",
  isFeatured: "whether it is featured",
  isPrivate: "whether it is private",
  isRequired: "whether it is required",
  issuedAt: "date of issue",
  lastActivityAt: "time of last activity",
  locationOrLink: "place",
  publishedAt: "publication date",
  readAt: "time of reading",
  requiredCredential: "required credentials",
  requiredSkill: "required skills",
  restrictsOfferPay: "who sees offered pay",
  resume: "résumé",
  reviewNote: "reviewer's note",
  revokedAt: "whether it works",
  rotatedAt: "secret",
  salary: "pay",
  salaryMax: "upper pay",
  salaryMin: "lower pay",
  salaryPeriod: "pay period",
  scheduledAt: "start time",
  scoredBy: "who has submitted a scorecard",
  seekingStatus: "availability",
  sentAt: "time of sending",
  serviceExpiresAt: "end of the plan",
  serviceTier: "plan",
  shareSalary: "sharing of pay",
  statusReason: "reason",
  takenDownAt: "takedown",
  types: "kinds of change",
  url: "address",
  verificationDocument: "proof",
  verificationNote: "reviewer's note",
};

const types: Record<string, string> = {
  ApiKey: "API key",
  AuditEvent: "audit entry",
  Candidate: "profile",
  CandidateCredential: "credential",
  CredentialType: "kind of credential",
  CriterionRating: "rating on a scorecard",
  EmployerMember: "team member",
  EmployerRevision: "change to the company",
  InquiryAnswer: "guest's answer",
  JobInvitation: "invitation to apply",
  JobMember: "seat on a hiring team",
  JobRevision: "change to a job",
  StageChange: "history entry",
  User: "account",
};

function split(name: string) {
  return name.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase();
}

/** `salaryMin` becomes "lower pay", and `interviewerIds` "interviewers". */
export function nameOfField(field: string) {
  const name = field.replace(/Ids?$/, "");
  return fields[name] ?? split(name) + (field.endsWith("Ids") ? "s" : "");
}

/** `EmployerMember` becomes "team member". */
export function nameOfType(type: string) {
  return types[type] ?? split(type);
}

const acronyms = new Set("PDF DOC DOCX ODT RTF PNG JPEG HEIC HEIF ISO EUR UTF URL API NUL CSV XLS XLSX".split(" "));
const plainTypes =
  /(?<!^)\b(Application|Candidate|Employer|Inquiry|Interview|Invitation|Job|Note|Offer|Report|Scorecard|Skill|User)(?=s?\b)/g;

/** The server writes for developers. This rewrites the names, constants, flags and sizes in one of its messages. */
export function inPlainWords(message: string) {
  return message
    .replace(/ \([a-z]+(-[a-z]+)+\)/g, "")
    .replace(/(\d{4,}) bytes/g, (_, bytes: string) => formatSize(Number(bytes)))
    .replace(/an http or https URL/, "a web address, such as https://www.example.com")
    .replace(/an ISO 4217 currency code/, "a three-letter currency code")
    .replace(/a whole number of 32 bits/, "a whole number")
    .replace(/a NUL character or broken UTF-8/, "unreadable characters")
    .replace(/, with its zone, such as \S+/, "")
    .replace(/\binputs?(\.\d+|\[\d+\])?\.(\w+)/g, "$2")
    .replace(/\b[a-z]+([A-Z][a-z]+)+\b/g, (field) => `the ${nameOfField(field)}`)
    .replace(/\b(same|the|its|and) the /g, "$1 ")
    .replace(/\b(?!WebP)([A-Z][a-z]+){2,}?(?=s?\b)/g, nameOfType)
    .replace(plainTypes, nameOfType)
    .replace(/\b[A-Z]{3,}(_[A-Z]+)*\b/g, (word) => (acronyms.has(word) ? word : `“${labelOf(word)}”`));
}

function formatSize(bytes: number) {
  return bytes < 2 ** 20 ? `${Math.floor(bytes / 2 ** 10)} KB` : `${Math.floor((bytes / 2 ** 20) * 10) / 10} MB`;
}
