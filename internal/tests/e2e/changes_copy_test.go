package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/seed"
	"hiregate/store"
)

var feedSeed = flag.Uint64("feed-seed", 1, "The seed of the writes that the change feed is copied through.")

// copier keeps a copy of what one viewer reads, as a program of theirs would: it follows the feed, and fetches by id.
type copier struct {
	*apitest.Client
	name   string
	size   int
	cursor *string
	// rows and told are by "Type id".
	rows map[string]string
	told map[string]bool
}

// ownValues selects all that a row holds, but for the rows that it refers to.
func ownValues(t *authz.Type) string {
	var fields []string
	for _, f := range t.Fields {
		switch {
		case f.Kind == authz.Value && f.Def != nil:
			fields = append(fields, f.Name)
		case f.Kind == authz.Links && f.Target.Name == "Skill":
			fields = append(fields, f.Name+" { id }")
		}
	}
	return strings.Join(fields, " ")
}

// fetch returns the rows of a type that the viewer reads, among ids unless that is nil.
func (c *copier) fetch(test *testing.T, t *authz.Type, ids []string) map[string]string {
	query := fmt.Sprintf(`query($ids: [ID!], $after: String) { list: %s(filter: {ids: $ids}, first: 100, after: $after) {
		nodes { %s } pageInfo { hasNextPage endCursor } } }`, listField(t.Name), ownValues(t))
	rows, vars := map[string]string{}, apitest.Vars{"ids": ids}
	for {
		reply := c.Try(query, vars)
		if !slices.Contains([]fault.Code{"", fault.Forbidden, fault.Unauthenticated}, reply.Code()) {
			test.Errorf("%s: %s", c.name, reply.Body)
		}
		list := reply.Data.Get("list")
		for _, row := range list.Get("nodes").List() {
			rows[t.Name+" "+row.Get("id").String()] = row.String()
		}
		if !list.Get("pageInfo.hasNextPage").Bool() {
			return rows
		}
		vars["after"] = list.Get("pageInfo.endCursor").String()
	}
}

// step applies one page, and reports whether more follow.
func (c *copier) step(t *testing.T) bool {
	reply := c.Try(changesQuery, apitest.Vars{"after": c.cursor, "first": c.size})
	if reply.Code() != "" {
		t.Errorf("%s: %s", c.name, reply.Body)
		return false
	}
	page, stale := reply.Data.Get("changes"), map[string][]string{}
	for _, change := range page.Get("nodes").List() {
		name, id := change.Get("type").String(), change.Get("id").String()
		c.told[name+" "+id] = true
		delete(c.rows, name+" "+id)
		if stale[name] = slices.DeleteFunc(stale[name], func(other string) bool { return other == id }); change.Get("kind").String() != "REMOVED" {
			stale[name] = append(stale[name], id)
		}
	}
	for name, ids := range stale {
		if len(ids) > 0 {
			maps.Copy(c.rows, c.fetch(t, apitest.Policy().Type(name), ids))
		}
	}
	c.cursor = new(page.Get("pageInfo.endCursor").String())
	return page.Get("pageInfo.hasNextPage").Bool()
}

// churn makes random writes. Many are refused, for the state that their row is in.
type churn struct {
	*apitest.Server
	t                   *testing.T
	platform, admin, me *apitest.Client
}

func (w churn) once(dice *rand.Rand) {
	pick := func(query string, args ...any) string {
		ids := append(w.Column(query+" ORDER BY id", args...), noSuchID)
		return ids[dice.IntN(max(1, len(ids)-1))]
	}
	oneOf := func(values ...string) string { return values[dice.IntN(len(values))] }
	ours := func(table string) string { return pick("SELECT id FROM "+table+" WHERE employer_id = $1", quillstone) }
	onceLive := func() string {
		return pick("SELECT id FROM jobs WHERE employer_id = $1 AND published_at IS NOT NULL", quillstone)
	}
	colleague := func() string { return userOf(w.Server, oneOf(quillRecruiter, "viewer@quillstone.example")) }
	// A transaction in SQL commits only after others that began later.
	late := func(statement string, args ...any) {
		tx, err := w.Owner.BeginTx(w.t.Context(), nil)
		if err != nil {
			w.t.Error(err)
			return
		}
		defer tx.Rollback()
		if _, err := tx.Exec(statement, args...); err != nil && !strings.Contains(err.Error(), "deadlock") && !strings.Contains(err.Error(), "violates") {
			w.t.Error(err)
		}
		w.platform.Try(apitest.Create("Skill", `name: "Skill %d"`, dice.Int64()))
		_ = tx.Commit() // The statement may have lost a race.
	}
	writes := []func(){
		func() {
			w.admin.Try(apitest.Move("Application", ours("applications"), oneOf("SCREENING", "INTERVIEW", "APPLIED", "REJECTED")))
		},
		func() { w.admin.Try(apitest.Update("Application", ours("applications"), "rating: %d", 1+dice.IntN(5))) },
		func() {
			w.admin.Try(apitest.Create("Interview", `applicationId: %q, scheduledAt: "2099-01-01T10:00:00Z"`, ours("applications")))
		},
		func() { w.admin.Try(apitest.Delete("Interview", ours("interviews"))) },
		func() { w.platform.Try(apitest.Delete("Application", ours("applications"))) },
		func() { w.admin.Try(apitest.Move("Job", ours("jobs"), oneOf("PAUSED", "PUBLISHED", "DRAFT"))) },
		func() { w.admin.Try(apitest.Update("Job", onceLive(), `title: "Title %d"`, dice.IntN(100))) },
		func() { w.admin.Try(apitest.Create("Job", `employerId: %q, title: "Unpublished"`, quillstone)) },
		func() { w.platform.Try(apitest.Move("Employer", oneOf(quillstone, harborline), "SUSPENDED")) },
		func() { w.platform.Try(apitest.Move("Employer", oneOf(quillstone, harborline), "VERIFIED")) },
		func() {
			w.admin.Try(apitest.Update("EmployerMember", seatOf(w.Server, quillstone, quillRecruiter),
				"%s", oneOf("isActive: false", "isActive: true", "isActive: true", "accessLevel: VIEWER", "accessLevel: RECRUITER")))
		},
		func() {
			w.me.Try(apitest.Create("Application", "jobId: %q", pick("SELECT id FROM jobs WHERE status = 'PUBLISHED'")))
		},
		func() {
			late("UPDATE candidates SET profile_visibility = $2 WHERE id = $1", pick("SELECT id FROM candidates"), oneOf("HIDDEN", "PUBLIC"))
		},
		func() { late("UPDATE applications SET stage = 'WITHDRAWN' WHERE id = $1", ours("applications")) },
		func() { late("UPDATE jobs SET status = $2 WHERE id = $1", onceLive(), oneOf("PAUSED", "PUBLISHED")) },
		func() {
			late("UPDATE candidate_credentials SET expires_at = now() + $2::interval WHERE id = $1", pick("SELECT id FROM candidate_credentials"), oneOf("-1 day", "1 day"))
		},
		func() {
			late("DELETE FROM candidate_skills WHERE candidate_id = $1", pick("SELECT id FROM candidates"))
		},
		func() {
			unlisted := pick("SELECT id FROM jobs WHERE employer_id = $1 AND status <> 'PUBLISHED'", quillstone)
			w.admin.Try(apitest.Update("Job", unlisted, "isConfidential: %s", oneOf("true", "true", "false")))
		},
		func() {
			w.admin.Try(apitest.Create("JobMember", "jobId: %q, userId: %q, role: %s", ours("jobs"), colleague(), oneOf("RECRUITER", "INTERVIEWER")))
		},
		func() { w.admin.Try(apitest.Delete("JobMember", ours("job_members"))) },
		func() {
			w.admin.Try(apitest.Update("Interview", ours("interviews"), "interviewerIds: [%q]", colleague()))
		},
		func() {
			w.admin.Try(apitest.Create("Note", `applicationId: %q, text: "A note", isPrivate: %s`, ours("applications"), oneOf("true", "false")))
		},
		func() {
			if token := w.sessionOfAnApplicant(dice); token != nil {
				token.Try(`mutation { deleteAccount(password: "` + seed.Password + `") }`)
			}
		},
	}
	writes[dice.IntN(len(writes))]()
}

func (w churn) sessionOfAnApplicant(dice *rand.Rand) *apitest.Client {
	users := w.Column(`SELECT DISTINCT u.id FROM users u JOIN candidates c ON c.user_id = u.id JOIN applications a ON a.candidate_id = c.id
		WHERE a.employer_id = $1 AND u.email LIKE '%@mail.example' AND u.email NOT IN ($2, $3) ORDER BY 1`, quillstone, seeker, hiddenSeeker)
	if len(users) == 0 {
		return nil
	}
	token, hash := store.NewToken()
	w.Exec("INSERT INTO sessions (token_hash, user_id, expires_at) VALUES ($1, $2, now() + '1 day')", hash, users[dice.IntN(len(users))])
	return w.WithToken(token)
}

func TestACopyKeptThroughTheFeedEndsEqualToTheViewersQueries(t *testing.T) {
	t.Parallel()
	const writers, writesEach = 3, 40
	// Each connection plans the feed's statements for each viewer, which would be most of the test's work.
	s := apitest.Demo(t, func(c *app.Config) { c.Store.PoolSize, c.Store.StatementCache = 2, 2000 }, withoutReadLog)
	key := s.As(quillAdmin).Do(fmt.Sprintf(`mutation { key: createApiKey(input: {employerId: %q, name: "Copy", accessLevel: VIEWER}) { token } }`, quillstone))
	var copiers []*copier
	for name, c := range map[string]*apitest.Client{
		"recruiter": s.As(quillRecruiter), "viewer": s.As("viewer@quillstone.example"), "rival": s.As(harborAdmin), "seeker": s.As(hiddenSeeker), "guest": s.Guest(),
		"confined": s.As(platformOps).At(quillstone), "key": s.WithToken(key.Get("key.token").String()),
	} {
		copiers = append(copiers, &copier{Client: c, name: name, size: 100, rows: map[string]string{}, told: map[string]bool{}})
	}
	w := churn{s, t, s.As(platformAdmin), s.As(quillAdmin), s.As(hiddenSeeker)}
	secrets := `SELECT 'Application ' || id FROM applications WHERE employer_id = $1 UNION SELECT 'Interview ' || id FROM interviews WHERE employer_id = $1
		UNION SELECT 'Job ' || id FROM jobs WHERE title = 'Unpublished'`
	hidden := s.Column(secrets, quillstone)

	// Two are still being given the first rows when the writes start.
	for _, c := range copiers {
		for c.name != "rival" && c.name != "confined" && c.step(t) {
			continue
		}
	}
	var writing, copying sync.WaitGroup
	for n := range writers {
		writing.Go(func() {
			dice := rand.New(rand.NewPCG(*feedSeed, uint64(n)))
			for range writesEach {
				w.once(dice)
			}
		})
	}
	written := make(chan struct{})
	for _, c := range copiers {
		copying.Go(func() {
			for last := false; !t.Failed(); {
				if !c.step(t) {
					if last {
						return
					}
					c.size = 7 + len(c.told)%60
					select {
					case <-written:
						last = true
					case <-time.After(100 * time.Millisecond):
					}
				}
			}
		})
	}
	writing.Wait()
	close(written)
	if copying.Wait(); t.Failed() {
		return
	}

	hidden = append(hidden, s.Column(secrets, quillstone)...)
	for _, c := range copiers {
		want := map[string]string{}
		for _, stored := range apitest.Policy().Types {
			maps.Copy(want, c.fetch(t, stored, nil))
		}
		apitest.Equal(t, c.name+"'s copy", c.rows, want)
		if len(want) < 20 {
			t.Errorf("%s reads only %d rows", c.name, len(want))
		}
		for _, row := range hidden {
			if c.told[row] && (c.name == "rival" || c.name == "guest") {
				t.Errorf("%s was told of %s", c.name, row)
			}
		}
	}
}
