package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/gateway"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
	"hiregate/store"
)

// keyFrom returns a client with a new key of Quillstone's, and the key's id.
func keyFrom(s *apitest.Server, maker, settings string) (*apitest.Client, string) {
	key := s.As(maker).Do(fmt.Sprintf(`mutation { createApiKey(input: {employerId: %q, name: "Sync", %s}) { id token } }`, quillstone, settings)).Get("createApiKey")
	return s.WithToken(key.Get("token").String()), key.Get("id").String()
}

func TestAKeyIsShownOnceKeptAsAHashAndNamedWhereItActs(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	admin := s.As(quillAdmin)
	key, id := keyFrom(s, quillAdmin, "accessLevel: RECRUITER")
	if !regexp.MustCompile(`^hgk_[A-Z2-7]{52}$`).MatchString(key.Token) {
		t.Errorf("the token is %q", key.Token)
	}
	apitest.Equal(t, "stored", s.Column("SELECT token_hash = $2 FROM api_key_tokens WHERE api_key_id = $1", id, store.HashToken(key.Token)), []string{"true"})
	read := func() string {
		return admin.Do(fmt.Sprintf("{ apiKey(id: %q) { token tokenEnd lastUsedAt } }", id)).Get("apiKey").String()
	}
	apitest.Equal(t, "before its first use", read(), fmt.Sprintf(`{"lastUsedAt":null,"token":null,"tokenEnd":%q}`, key.Token[52:]))

	job := key.Write(apitest.Create("Job", `employerId: %q, title: "Welder"`, quillstone))
	used := read()
	apitest.Equal(t, "the keys that it reads", key.Do("{ apiKeys { nodes { id } } }").Get("apiKeys.nodes").Each("id"), []string{id})
	if strings.Contains(used, `"lastUsedAt":null`) || read() != used {
		t.Errorf("after one use it is %s, and after two within a minute %s", used, read())
	}
	explained := s.As(platformAdmin).Do(fmt.Sprintf(`{ explainAccess(email: %q, type: "Job", id: %q) { summary warnings } }`, id, job))
	apitest.Equal(t, "explained", explained.Get("explainAccess").String(), `{"summary":"ApiKey \"Sync\" can read this Job.","warnings":[]}`)

	key.Do(apitest.Create("Inquiry", `jobId: %q, fullName: "A Guest", email: "guest@mail.example"`, harborJob))
	admin.Do(apitest.Delete("ApiKey", id))
	trail := func(c *apitest.Client, filter string) string {
		return c.Do(fmt.Sprintf("{ auditEvents(filter: {%s: %q}) { nodes { action subjectType apiKeyName to: accessLevel } } }", filter, id)).Get("auditEvents.nodes").String()
	}
	apitest.Equal(t, "by the key", trail(admin, "apiKeyId"), `[{"action":"CREATE","apiKeyName":"Sync","subjectType":"Job","to":null}]`)
	apitest.Equal(t, "at another employer", trail(s.As(harborAdmin), "apiKeyId"), `[]`)
	apitest.Equal(t, "about the key", trail(admin, "subjectId"),
		`[{"action":"DELETE","apiKeyName":null,"subjectType":"ApiKey","to":"RECRUITER"},{"action":"CREATE","apiKeyName":null,"subjectType":"ApiKey","to":"RECRUITER"}]`)
}

func TestInEachLayerAKeyLetsNobodyInAndAReadOnlyOneWritesNothing(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		key, id := keyFrom(s, quillAdmin, "accessLevel: ADMIN")
		seat := s.Value("SELECT id FROM employer_members WHERE employer_id = $1 AND access_level = 'VIEWER'", quillstone)
		// The first field makes the server load the viewer again for the second.
		rate := fmt.Sprintf("first: updateApplication(id: %q, input: {rating: 4}) { id }", interviewedSeeker)
		for _, widening := range []string{
			apitest.Create("ApiKey", `employerId: %q, name: "More", accessLevel: ADMIN`, quillstone), apitest.Delete("ApiKey", id),
			apitest.Create("Invitation", `employerId: %q, email: "new@mail.example", accessLevel: ADMIN`, quillstone),
			apitest.Create("EmployerMember", "employerId: %q, userId: %q, accessLevel: ADMIN", quillstone, userOf(s, seeker)),
			apitest.Update("EmployerMember", seat, "accessLevel: ADMIN"), apitest.Delete("EmployerMember", seat),
			apitest.Create("Employer", `name: "Its own"`),
		} {
			if reply := key.Want("FORBIDDEN", strings.Replace(widening, "{", "{ "+rate, 1)); reply.Data.Get("first").IsNull() {
				t.Errorf("the key's own work was refused: %s", reply.Body)
			}
		}

		reader, id := keyFrom(s, quillAdmin, "accessLevel: ADMIN, readOnly: true")
		apitest.Equal(t, "read", reader.Do("{ interviews { totalCount } }").Get("interviews.totalCount").Int(), 10)
		reader.Want("FORBIDDEN", `mutation { signUp(name: "A", email: "a@mail.example", password: "a long enough password") { token } }`)
		apitest.Equal(t, "an upload", reader.TryUpload("logo.txt", "text/plain", "text").Status, http.StatusForbidden)
		// Through the store, since the handler refuses these before either layer is asked.
		v, err := s.DB.LoadViewer(t.Context(), store.Identity{ProgramID: id})
		if err != nil {
			t.Fatal(err)
		}
		of := s.DB.Policy().Type
		inquiry := store.Where("jobId", harborJob).And(store.Where("fullName", "A Guest")).And(store.Where("email", "guest@mail.example"))
		for as, w := range map[*authz.Viewer]store.Write{
			new(*v):                  {Op: authz.Update, Type: of("Application"), ID: interviewedSeeker, Input: store.Where("rating", "1")},
			new(*v):                  {Op: authz.Move, Type: of("Application"), ID: interviewedSeeker, To: "OFFER"},
			new(*v):                  {Op: authz.Delete, Type: of("Interview"), ID: firstRound},
			v.ConfinedTo(harborline): {Op: authz.Create, Type: of("Inquiry"), Input: inquiry},
		} {
			err := s.DB.Write().Do(t.Context(), as, func(repo *store.Repo) error {
				_, err := repo.Write(t.Context(), w)
				return err
			})
			if !fault.Is(err, fault.Forbidden) {
				t.Errorf("%s of %s by a read-only key: %v", w.Op, w.Type.Name, err)
			}
		}
	})
}

func TestRowSecurityRefusesWhatAKeyMayNotWrite(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	_, writer := keyFrom(s, quillAdmin, "accessLevel: ADMIN")
	_, reader := keyFrom(s, quillAdmin, "accessLevel: ADMIN, readOnly: true")
	root := s.As(platformAdmin)
	// An explanation asks the installed policies themselves.
	admitted := func(who, typeName string) (operations []string) {
		id := s.Value("SELECT id FROM "+s.DB.Policy().Type(typeName).Table+" WHERE employer_id = $1", quillstone)
		reply := root.Do(fmt.Sprintf("{ e: explainAccess(email: %q, type: %q, id: %q) { warnings operations { operation database { allowed } } } }", who, typeName, id))
		for _, o := range reply.Get("e.operations").List() {
			if name := o.Get("operation").String(); o.Get("database.allowed").Bool() && name != "MOVE" {
				operations = append(operations, name)
			}
		}
		return append(operations, reply.Get("e.warnings").Each("")...)
	}
	for typeName, letsIn := range map[string]bool{"ApiKey": true, "Invitation": true, "EmployerMember": true, "Job": false, "Application": false} {
		onlyRead, person := []string{"READ"}, admitted(quillAdmin, typeName)
		if len(person) < 2 {
			t.Errorf("an admin may only %v on a %s", person, typeName)
		}
		apitest.Equal(t, "a read-only key on a "+typeName, admitted(reader, typeName), onlyRead)
		if letsIn {
			person = onlyRead
		}
		apitest.Equal(t, "a key on a "+typeName, admitted(writer, typeName), person)
	}
}

func TestAKeyEndsWithItsReason(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, func(c *app.Config) { c.HTTP.SocketRecheck = time.Hour })
	admin := s.As(quillAdmin)
	kept, _ := keyFrom(s, quillAdmin, "accessLevel: VIEWER")
	for name, end := range map[string]func(key, seat string){
		"deleted":       func(key, _ string) { admin.Do(apitest.Delete("ApiKey", key)) },
		"maker-removed": func(_, seat string) { admin.Do(apitest.Delete("EmployerMember", seat)) },
		"maker-demoted-and-promoted": func(_, seat string) {
			admin.Do(apitest.Update("EmployerMember", seat, "accessLevel: RECRUITER"))
			admin.Do(apitest.Update("EmployerMember", seat, "accessLevel: ADMIN"))
		},
		"sql-expired":       func(key, _ string) { s.Exec("UPDATE api_keys SET expires_at = now() WHERE id = $1", key) },
		"sql-maker-removed": func(_, seat string) { s.Exec("DELETE FROM employer_members WHERE id = $1", seat) },
	} {
		maker := seatAt(s, quillstone, name, "ADMIN")
		key, id := keyFrom(s, maker, fmt.Sprintf("accessLevel: VIEWER, expiresAt: %q", fromNow(time.Hour)))
		key.Do("{ applications { totalCount } }")
		socket := key.Connect()
		end(id, seatOf(s, quillstone, maker))
		apitest.Equal(t, name, key.Want("UNAUTHENTICATED", "{ applications { totalCount } }").Status, http.StatusUnauthorized)
		// Nobody announces a change in SQL, so there the socket's next operation closes it.
		if strings.HasPrefix(name, "sql") {
			socket.Send(apitest.Vars{"type": "subscribe", "id": "1", "payload": apitest.Vars{"query": "{ applications { totalCount } }"}})
		}
		socket.Closed(4403)
	}
	kept.Do("{ applications { totalCount } }")
	s.WithToken("hgk_unknown").Want("UNAUTHENTICATED", "{ jobs { totalCount } }")
	admin.Want("BAD_USER_INPUT input.expiresAt", apitest.Create("ApiKey", `employerId: %q, name: "Late", accessLevel: VIEWER, expiresAt: %q`, quillstone, fromNow(-time.Hour)))
}

func TestAKeyHasItsOwnRateAndItsOwnFiles(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t, func(c *app.Config) { c.HTTP.RequestRate = gateway.Rate{Count: 8, Per: time.Hour} })
	key, _ := keyFrom(s, quillAdmin, "accessLevel: ADMIN")
	other, id := keyFrom(s, quillAdmin, "accessLevel: ADMIN")
	file := key.Upload("proof.txt", "We exist.")
	attach := apitest.Update("Employer", seed.ID("employer", "quillstone"), "verificationDocumentId: %q", file)
	other.Want("NOT_FOUND", attach)
	s.Guest().Want("NOT_FOUND", apitest.Create("Inquiry", `jobId: %q, fullName: "A Guest", email: "guest@mail.example", resumeId: %q`, harborJob, file))
	key.Do(attach)
	link := other.Row("employer", quillstone, "verificationDocument { url }").Get("verificationDocument.url")
	apitest.Equal(t, "downloaded", s.Fetch(link).Body, "We exist.")

	for range 6 {
		key.Do("{ __typename }")
	}
	key.Want("RATE_LIMITED", "{ __typename }")
	other.Do("{ __typename }")
	s.As(quillAdmin).Do(apitest.Delete("ApiKey", id))
	apitest.Equal(t, "a deleted key's link", s.Fetch(link).Status, http.StatusUnauthorized)
}
