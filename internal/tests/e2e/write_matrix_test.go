package e2e

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
	"hiregate/store"
)

// writers are the personas, by the short names that the table uses.
var writers = map[string]string{
	"root": platformAdmin, "ops": platformOps, "qAdmin": quillAdmin, "qRecruiter": quillRecruiter, "qViewer": quillViewer,
	"hAdmin": harborAdmin, "consultant": consultant, "seeker1": seeker, "seeker2": hiddenSeeker, "guest": guest,
}

const (
	qHirers  = " qAdmin qRecruiter"
	signedIn = "root ops qAdmin qRecruiter qViewer hAdmin consultant seeker1 seeker2"
)

// writeCase is one mutation, tried on two rows that belong to different people.
type writeCase struct {
	typeName string
	op       authz.Operation
	// argument is the input or the state. In a create, $ stands for the row that it refers to, which is of the type under.
	argument, under string
	rows            [2]string
	// allowed names who may, for each of the rows. Everyone else must be refused.
	allowed [2]string
}

func (c writeCase) mutation(id string) string {
	switch c.op {
	case authz.Create:
		return apitest.Create(c.typeName, "%s", strings.ReplaceAll(c.argument, "$", `"`+id+`"`))
	case authz.Update:
		return apitest.Update(c.typeName, id, "%s", c.argument)
	case authz.Move:
		return apitest.Move(c.typeName, id, c.argument)
	default:
		return apitest.Delete(c.typeName, id)
	}
}

// writeCases arranges rows in which every write can succeed, and returns the table.
func writeCases(s *apitest.Server) []writeCase {
	type two = [2]string
	both := func(query string) two { return two{s.Value(query, quillstone), s.Value(query, harborline)} }
	pair := func(kind, a, b string) two { return two{seed.ID(kind, a), seed.ID(kind, b)} }
	root := s.As(platformAdmin)
	made := func(typeName, input string, with two) two {
		return two{root.Write(apitest.Create(typeName, input, with[0])), root.Write(apitest.Create(typeName, input, with[1]))}
	}
	employers, published := two{quillstone, harborline}, two{seed.ID("job", "quillstone/3"), seed.ID("job", "harborline/3")}
	s.Exec("UPDATE offers SET status = CASE status WHEN 'SENT' THEN 'DECLINED' ELSE 'DRAFT' END WHERE employer_id IN ($1, $2)", quillstone, harborline)
	s.Exec("UPDATE candidate_credentials SET status = 'PENDING'")
	s.Exec("UPDATE interviews SET status = 'SCHEDULED'")
	s.Exec("DELETE FROM interview_interviewers")
	for i, admin := range []string{quillAdmin, harborAdmin} {
		s.As(admin).Do(apitest.Update("Employer", employers[i], `name: "Proposed"`))
		s.As(admin).Do(apitest.Update("Job", published[i], `title: "Proposed"`))
	}
	var (
		renamings    = both("SELECT id FROM employer_revisions WHERE employer_id = $1")
		rewordings   = both("SELECT id FROM job_revisions WHERE employer_id = $1 AND title = 'Proposed'")
		drafts       = made("Job", `employerId: %q, title: "Draft"`, employers)
		inquiries    = made("Inquiry", `jobId: %q, fullName: "A Guest", email: "guest@mail.example"`, published)
		loners       = made("User", `name: "Loner", email: "%s@mail.example"`, two{"one", "two"})
		skills       = made("Skill", "name: %q", two{"One", "Two"})
		kinds        = made("CredentialType", "name: %q", two{"One", "Two"})
		shells       = made("Employer", "name: %q", two{"One", "Two"})
		unattached   = made("Candidate", "userId: null, fullName: %q", two{"One", "Two"})
		members      = both("SELECT id FROM employer_members WHERE employer_id = $1 AND access_level = 'VIEWER'")
		invitations  = both("SELECT id FROM invitations WHERE employer_id = $1")
		keys         = both("SELECT id FROM api_keys WHERE employer_id = $1")
		webhooks     = both("SELECT id FROM webhooks WHERE employer_id = $1")
		offers       = both("SELECT id FROM offers WHERE employer_id = $1 AND status = 'DRAFT'")
		declined     = both("SELECT application_id FROM offers WHERE employer_id = $1 AND status = 'DECLINED'")
		applications = two{interviewedSeeker, applicationAt(s, harborline, "INTERVIEW")}
		interviews   = two{firstRound, s.Value("SELECT id FROM interviews WHERE employer_id = $1", harborline)}
		candidates   = pair("candidate", "candidate01", "candidate02")
		credentials  = pair("credential", "candidate01", "candidate02")
		users        = pair("user", seeker, quillAdmin)
		reports      = pair("report", "1", "4")
		inbox        = "SELECT id FROM notifications WHERE user_id = $1"
		messages     = two{s.Value(inbox, users[0]), s.Value(inbox, users[1])}

		onlyRoot, platform = two{"root", "root"}, two{"root ops", "root ops"}
		admins, hirers     = two{"root qAdmin", "root hAdmin"}, two{"root" + qHirers, "root hAdmin"}
		onlyHirers, anyone = two{qHirers, "hAdmin"}, two{signedIn + " guest", signedIn + " guest"}
		moderators, selves = two{"root ops" + qHirers, "root ops hAdmin"}, two{"root seeker1", "root seeker2"}
	)
	// Whoever creates an employer is its admin, and this persona is to hold no seat.
	s.Exec("DELETE FROM employer_members WHERE user_id = $1", userOf(s, platformAdmin))
	const create, update, move, remove = authz.Create, authz.Update, authz.Move, authz.Delete
	return append([]writeCase{
		{"Employer", create, "name: $", "", two{"One", "Two"}, two{signedIn, signedIn}},
		{"Employer", update, `city: "Leeds"`, "", employers, admins},
		{"Employer", update, `verificationNote: "Fine"`, "", employers, platform},
		{"Employer", update, "serviceTier: PREMIUM", "", employers, onlyRoot},
		{"Employer", move, "SUSPENDED", "", employers, onlyRoot},
		{"Employer", remove, "", "", shells, onlyRoot},
		{"EmployerMember", create, `employerId: $, accessLevel: ADMIN, userId: "` + users[0] + `"`, "Employer", employers, onlyRoot},
		{"EmployerMember", update, "accessLevel: ADMIN", "", members, admins},
		{"EmployerMember", remove, "", "", members, two{"root qAdmin qViewer", "root hAdmin"}},
		{"Invitation", create, `employerId: $, email: "new@mail.example", accessLevel: ADMIN`, "Employer", employers, admins},
		{"Invitation", update, "accessLevel: ADMIN", "", invitations, onlyRoot},
		{"Invitation", remove, "", "", invitations, admins},
		{"ApiKey", create, `employerId: $, name: "Sync", accessLevel: ADMIN`, "Employer", employers, admins},
		{"ApiKey", update, `name: "Renamed"`, "", keys, admins},
		{"Webhook", create, `apiKeyId: $, url: "http://127.0.0.1:8700/unused", isActive: false`, "ApiKey", keys, admins},
		{"Webhook", update, `types: ["Job"]`, "", webhooks, admins},
		{"Webhook", remove, "", "", webhooks, admins},
		{"ApiKey", remove, "", "", keys, admins},
		{"Job", create, `employerId: $, title: "New"`, "Employer", employers, hirers},
		{"Job", create, `employerId: $, title: "New", isFeatured: true`, "Employer", employers, onlyRoot},
		{"Job", update, `title: "Changed"`, "", drafts, hirers},
		{"Job", update, `title: "Changed"`, "", published, hirers},
		{"JobRevision", move, "APPROVED", "", rewordings, platform},
		{"JobRevision", move, "WITHDRAWN", "", rewordings, onlyHirers},
		{"JobRevision", remove, "", "", rewordings, onlyRoot},
		{"EmployerRevision", move, "APPROVED", "", renamings, onlyRoot},
		{"EmployerRevision", move, `REJECTED, reason: "No"`, "", renamings, platform},
		{"EmployerRevision", move, "WITHDRAWN", "", renamings, two{"qAdmin", "hAdmin"}},
		{"EmployerRevision", remove, "", "", renamings, onlyRoot},
		{"Job", update, `reviewNote: "Fine"`, "", drafts, platform},
		{"Job", move, "PENDING_REVIEW", "", drafts, onlyHirers},
		{"Job", move, "PAUSED", "", published, moderators},
		{"Job", remove, "", "", drafts, hirers},
		{"Candidate", create, `fullName: "New", userId: $`, "User", two{loners[0], users[1]}, two{"root", "root qAdmin"}},
		{"Candidate", update, `city: "Leeds"`, "", candidates, selves},
		{"Candidate", remove, "", "", unattached, onlyRoot},
		{"CandidateCredential", create, `candidateId: $, credentialTypeId: "` + kinds[0] + `"`, "Candidate", candidates, selves},
		{"CandidateCredential", update, `level: "2"`, "", credentials, selves},
		{"CandidateCredential", move, "VERIFIED", "", credentials, platform},
		{"CandidateCredential", remove, "", "", credentials, selves},
		{"Application", create, `candidateId: $, jobId: "` + harborJob + `"`, "Candidate", candidates, selves},
		{"Application", update, "rating: 4", "", applications, hirers},
		{"Application", update, `coverLetter: "Changed"`, "", applications, onlyRoot},
		{"Application", move, "OFFER", "", applications, onlyHirers},
		{"Application", move, "WITHDRAWN", "", applications, two{"seeker2", ""}},
		{"Application", remove, "", "", applications, onlyRoot},
		{"Interview", create, `applicationId: $, scheduledAt: "` + fromNow(time.Hour) + `"`, "Application", applications, hirers},
		{"Interview", update, `feedback: "Changed"`, "", interviews, hirers},
		{"Interview", move, "CANCELLED", "", interviews, onlyHirers},
		{"Interview", remove, "", "", interviews, admins},
		{"Offer", create, "applicationId: $", "Application", declined, hirers},
		{"Offer", update, `notes: "Changed"`, "", offers, hirers},
		{"Offer", move, "PENDING_APPROVAL", "", offers, onlyHirers},
		{"Offer", remove, "", "", offers, onlyRoot},
		{"Inquiry", create, `jobId: $, fullName: "New", email: "new@mail.example"`, "Job", published, anyone},
		{"Inquiry", create, `jobId: $, fullName: "New", email: "new@mail.example"`, "Job", drafts, onlyRoot},
		{"Inquiry", update, `fullName: "Changed"`, "", inquiries, onlyRoot},
		{"Inquiry", move, "CONVERTED", "", inquiries, moderators},
		{"Inquiry", remove, "", "", inquiries, onlyRoot},
		{
			"Report", create, `subject: "Odd", targetType: APPLICATION, targetId: $`, "Application", applications,
			two{"root ops qViewer seeker2" + qHirers, "root ops hAdmin"},
		},
		{"Report", update, `resolution: "Done"`, "", reports, platform},
		{"Report", move, "DISMISSED", "", reports, platform},
		{"Report", remove, "", "", reports, onlyRoot},
		{"Skill", create, "name: $", "", two{"Three", "Four"}, platform},
		{"Skill", update, `description: "Changed"`, "", skills, platform},
		{"Skill", remove, "", "", skills, onlyRoot},
		{"CredentialType", create, "name: $", "", two{"Three", "Four"}, platform},
		{"CredentialType", update, `issuer: "Changed"`, "", kinds, platform},
		{"CredentialType", remove, "", "", kinds, onlyRoot},
		{"User", create, `name: "New", email: $`, "", two{"three@mail.example", "four@mail.example"}, onlyRoot},
		{"User", update, `name: "Changed"`, "", users, two{"root seeker1", "root qAdmin"}},
		{"User", update, "platformRole: ADMIN", "", users, onlyRoot},
		{"User", remove, "", "", loners, onlyRoot},
		{"Notification", update, `readAt: "` + fromNow(0) + `"`, "", messages, two{"seeker1", "qAdmin"}},
	}, roundCases(s, applications, drafts)...)
}

// undone is the verdict on a write that passed the whole pipeline, follow-ups included, and was then rolled back.
const undone = string(fault.Unavailable)

func undoingWhile(active *atomic.Bool) apitest.Option {
	return withHooks(func(hooks *store.Hooks) {
		hooks.AfterAny(store.On{Priority: 1000}, func(_ context.Context, e *store.Event) error {
			if active.Load() && !e.Caller.Viewer().Holds(authz.System) {
				return fault.New(fault.Unavailable, "undone by the test")
			}
			return nil
		})
	})
}

func withHooks(register func(*store.Hooks)) apitest.Option {
	return func(c *app.Config) {
		c.Hooks = &store.Hooks{}
		register(c.Hooks)
	}
}

func TestEveryWriteIsOpenToExactlyItsWritersInEachLayer(t *testing.T) {
	t.Parallel()
	for _, layers := range []apitest.Layers{apitest.Both, apitest.GatewayOnly, apitest.DatabaseOnly} {
		t.Run(string(layers), func(t *testing.T) {
			t.Parallel()
			var undo atomic.Bool
			s := layers.Start(t, apitest.Seeded.Clone(t), undoingWhile(&undo))
			cases := writeCases(s)
			checkEveryMutationHasACase(t, cases)
			undo.Store(true)
			before := governedRows(s)
			for name, email := range writers {
				client := s.As(email)
				for _, c := range cases {
					for i, id := range c.rows {
						if slices.Contains(strings.Fields(c.allowed[i]), name) {
							client.Want(undone, c.mutation(id))
						} else if problem := c.refusalProblem(client, id, layers); problem != "" {
							t.Errorf("%s: %s\n%s", name, c.mutation(id), problem)
						}
					}
				}
			}
			apitest.Equal(t, "the rows after the refused writes", governedRows(s), before)
		})
	}
}

// refusalProblem says what is wrong with the answer to a write that must be refused.
func (c writeCase) refusalProblem(client *apitest.Client, id string, layers apitest.Layers) string {
	reply, subject := client.Try(c.mutation(id)), c.under
	if c.op != authz.Create {
		subject = c.typeName
	}
	if subject != "" && client.Try("{ row: "+lookupField(subject)+`(id: "`+id+`") { id } }`).Data.Get("row").IsNull() {
		if missing := client.Try(c.mutation(noSuchID)); reply.Body != missing.Body {
			return "a hidden row gets " + reply.Body + ", and a missing one " + missing.Body
		}
		if reply.Code() == fault.NotFound {
			return ""
		}
	}
	want := fault.Forbidden
	if client.Token == "" {
		want = fault.Unauthenticated
	}
	// Without its own conditions, the gateway may object to a row's state before the database is asked.
	if reply.Code() != want && (layers != apitest.DatabaseOnly || reply.Code() != fault.Conflict) {
		return "want " + string(want) + ", got " + reply.Body
	}
	return ""
}

func checkEveryMutationHasACase(t *testing.T, cases []writeCase) {
	t.Helper()
	for _, typ := range apitest.Policy().Types {
		for _, rule := range typ.Rules {
			for _, op := range rule.Operations {
				covered := slices.ContainsFunc(cases, func(c writeCase) bool { return c.typeName == typ.Name && c.op == op })
				if op != authz.Read && op != authz.Explain && op != authz.Erase && !slices.Equal(rule.Roles, []authz.Role{authz.System}) && !covered {
					t.Errorf("no case tries %s on %s", op, typ.Name)
				}
			}
		}
	}
}
