package isolation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"hiregate/authz"
	"hiregate/fault"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

func TestWhoCanEqualsAskingEachPerson(t *testing.T) {
	t.Parallel()
	// A world may have no admin who is not the platform's too, but some world must.
	var listed atomic.Int64
	t.Cleanup(func() {
		if listed.Load() == 0 {
			t.Error("no employer's admin was told of any colleague")
		}
	})
	for seed := *firstSeed; seed < *firstSeed+(*worlds+1)/2; seed++ {
		t.Run(fmt.Sprintf("seed %d", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(seed, peoplePerWorld)
			s := w.start(t, apitest.Both)
			tx := s.DB.Read()
			defer tx.Rollback(t.Context())
			repos := map[viewer]*store.Repo{}
			for v, loaded := range w.everyone(t, tx) {
				repos[v] = tx.As(loaded)
			}
			for _, of := range apitest.Policy().Types {
				w.checkHolders(t, tx.As(new(authz.Viewer).AsSystem()), repos, of)
				listed.Add(int64(w.checkColleagues(t, repos, of)))
			}
		})
	}
}

// everyone loads the guest, each person and each key that works.
func (w *world) everyone(t *testing.T, tx *store.Tx) map[viewer]*authz.Viewer {
	all := map[viewer]*authz.Viewer{{}: {}}
	for _, who := range slices.Concat(w.rows["User"], w.rows["ApiKey"]) {
		switch loaded, err := tx.LoadViewer(t.Context(), store.Identity{UserID: who.id}); {
		case err == nil && who.kind == "User":
			all[viewer{user: who}] = loaded
		case err == nil:
			all[viewer{key: who}] = loaded
		case !fault.Is(err, fault.Unauthenticated):
			t.Fatal(err)
		}
	}
	return all
}

// checkHolders asks as the operator. Each reader is listed with what they are told themselves, or is in an audience.
func (w *world) checkHolders(t *testing.T, system *store.Repo, repos map[viewer]*store.Repo, of *authz.Type) {
	var ids []string
	for _, r := range w.rows[of.Name] {
		ids = append(ids, r.id)
	}
	own := map[viewer]map[string]*store.Access{}
	for v, repo := range repos {
		var err error
		if own[v], err = repo.Access(t.Context(), of, ids); err != nil {
			t.Fatal(err)
		}
	}
	for _, r := range w.rows[of.Name] {
		answer, err := system.WhoCan(t.Context(), store.HoldersRequest{Type: of.Name, ID: r.id})
		if err != nil {
			t.Fatal(err)
		}
		got, want := facts{}, facts{}
		for _, h := range answer.Nodes {
			got[w.byID[h.ID].name] = fmt.Sprint(h.MaskedFields, h.UpdatableFields, h.CanDelete, h.Moves, len(h.Rules) > 0)
		}
		for v, repo := range repos {
			o, access := w.oracle(v), own[v][r.id]
			if _, listed := got[v.String()]; !listed && slices.ContainsFunc(answer.Audiences, func(a *store.Audience) bool { return within(repo.Viewer(), a) }) {
				got[v.String()], want[v.String()] = "true", fmt.Sprint(o.reads(r))
			} else if o.reads(r) {
				var masked, moves []string
				for _, f := range of.Fields {
					if !o.sees(r, f.Name) {
						masked = append(masked, f.Name)
					}
				}
				for _, move := range access.Moves {
					moves = append(moves, move.To)
				}
				want[v.String()] = fmt.Sprint(masked, access.UpdatableFields, access.CanDelete, moves, true)
			}
		}
		if wrong := differences(got, want); len(wrong) > 0 {
			t.Errorf("who can read %s:\n%s", r.name, strings.Join(wrong, "\n"))
		}
	}
}

func within(v *authz.Viewer, a *store.Audience) bool {
	if strings.Contains(a.Name, "verified") {
		return slices.ContainsFunc(v.Memberships, func(m authz.Membership) bool { return m.Verified && m.Role == a.Role })
	}
	return v.Holds(a.Role)
}

// checkColleagues asks as an employer's admin, who is told of their own rows, and of what seats with them allow.
func (w *world) checkColleagues(t *testing.T, repos map[viewer]*store.Repo, of *authz.Type) (listed int) {
	i := slices.IndexFunc(w.viewers, func(v viewer) bool {
		return repos[v] != nil && v.user != nil && !v.user.is("platformRole", "ADMIN") && slices.ContainsFunc(w.rows["Employer"], w.oracle(v).admin)
	})
	if i < 0 || of.Name == "Notification" || of.Name == "Report" {
		return 0
	}
	asker := w.oracle(w.viewers[i])
	for _, r := range w.rows[of.Name] {
		answer, err := repos[asker.viewer].WhoCan(t.Context(), store.HoldersRequest{Type: of.Name, ID: r.id})
		if theirs := asker.reads(r) && (of.Tenant == nil || employerOf(r) == nil || asker.admin(employerOf(r))); theirs == fault.Is(err, fault.NotFound) {
			t.Fatalf("%s asks about %s, which is theirs: %t, and gets %v", asker.viewer, r.name, theirs, err)
		} else if !theirs {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, h := range answer.Nodes {
			got = append(got, w.byID[h.ID].name)
		}
		for v := range repos {
			seated := w.oracle(v)
			seated.platform, seated.profile = false, nil
			maps.DeleteFunc(seated.seats, func(employer *row, _ string) bool { return !asker.admin(employer) })
			// Whose details were read is masked from the admin, so that person must look like any colleague with their seat.
			if v != asker.viewer && r.kind == "ReadEvent" && seated.me(r.ref("person")) && !seated.admin(employerOf(r)) {
				continue
			}
			// An admin who asks about their own profile sees whose it is.
			if len(seated.seats) > 0 && (seated.reads(r) || v == asker.viewer && asker.mine(r)) {
				want = append(want, v.String())
			}
		}
		if listed += len(got); listOf(got) != listOf(want) {
			t.Errorf("%s is told that %s is read by %q, want %q", asker.viewer, r.name, listOf(got), listOf(want))
		}
	}
	return listed
}
