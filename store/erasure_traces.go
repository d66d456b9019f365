package store

import (
	"context"
	"slices"
	"strings"

	"github.com/lib/pq"

	"hiregate/authz"
)

// Person says whom to look for: by an address that is known to be theirs, by the ids of rows, or by both.
type Person struct {
	Email string
	// IDs are of accounts, and of rows that an address can lead to. Erasure.Keys lists them.
	IDs []string
}

// Traces returns the ids of the rows that are a person's, as @personal declares it, by their types' names. Call it as SYSTEM.
// It first waits for their own writes in progress, and keeps out further ones until the transaction ends.
func (r *Repo) Traces(ctx context.Context, p Person) (map[string][]string, error) {
	return r.traces(ctx, p, true)
}

// traces only reads, unless it is to lock.
func (r *Repo) traces(ctx context.Context, p Person, lock bool) (map[string][]string, error) {
	people := r.Policy().People
	var accounts pq.StringArray
	err := r.scan(ctx, "SELECT ARRAY(SELECT id FROM "+people.Table+" WHERE email = $1::text OR id = ANY($2::uuid[]) ORDER BY id)",
		[]any{p.Email, idArray(p.IDs)}, &accounts)
	if err == nil && lock {
		err = r.lockAccounts(ctx, accounts)
	}
	found := map[string][]string{people.Name: accounts}
	// A row can lead to one of a type that came before it, so this goes round until nothing is added.
	for grown := true; grown && err == nil; {
		grown = false
		for _, t := range r.Policy().Types {
			if t.Erasure == nil || t == people || err != nil {
				continue
			}
			var ids pq.StringArray
			q := r.view.SQL()
			sql := "SELECT ARRAY(" + strings.Join(r.waysTo(q, t, p, found), " UNION ") + " ORDER BY 1)"
			err = r.scan(ctx, sql, q.Args(), &ids)
			grown, found[t.Name] = grown || len(ids) > len(found[t.Name]), ids
		}
	}
	for name, ids := range found {
		if len(ids) == 0 {
			delete(found, name)
		}
	}
	return found, err
}

// waysTo writes a query for each way in which a row of t can be the person's, given what has been found so far.
func (r *Repo) waysTo(q *authz.SQL, t *authz.Type, p Person, found map[string][]string) []string {
	among := func(column string, ids []string) string {
		return column + " = ANY(" + q.Arg(idArray(ids), "uuid[]") + ")"
	}
	from := "SELECT t.id FROM " + t.Table + " t WHERE "
	known := found[t.Name]
	if isKey(r.Policy(), t) {
		known = slices.Concat(known, p.IDs)
	}
	ways := []string{from + among("t.id", known)}
	for _, trace := range t.Erasure.Traces {
		var test string
		switch f := trace.By; {
		case f.Kind == authz.ToOne:
			test = among(f.In("t"), found[f.Target.Name])
		case f.Kind == authz.Referrers:
			theirs := among("far.id", found[f.Target.Name])
			test = "t.id = ANY(ARRAY(SELECT " + f.Inverse.In("far") + " FROM " + f.Target.Table + " far WHERE " + theirs + "))" +
				" AND NOT EXISTS (SELECT FROM " + f.Target.Table + " far WHERE " + f.Join("t", "far") + " AND NOT " + theirs + ")"
		case trace.Unverified:
			people := r.Policy().People
			test = f.In("t") + " = ANY(ARRAY(SELECT email FROM " + people.Table + " WHERE " + among("id", found[people.Name]) + "))"
		case f.IsAddress():
			test = f.In("t") + " = " + q.Arg(p.Email, "text")
		default:
			var every []string
			for _, of := range r.Policy().Types {
				every = append(every, found[of.Name]...)
			}
			test = among(f.In("t"), every)
		}
		ways = append(ways, from+test+" AND "+q.Test(r.view.Bind(trace.Where), "t"))
	}
	return ways
}

// isKey reports whether an address leads to the type's rows, so that only their ids can stand in for it once it is gone.
func isKey(policy *authz.Policy, t *authz.Type) bool {
	return t == policy.People || t.Erasure != nil && slices.ContainsFunc(t.Erasure.Traces, func(trace authz.Trace) bool { return trace.By.IsAddress() })
}

// lockAccounts makes erasures take turns too: each notifies people, whom another may be erasing.
func (r *Repo) lockAccounts(ctx context.Context, ids []string) error {
	if _, err := r.exec(ctx, "SELECT FROM passwords WHERE user_id = ANY($1::uuid[]) ORDER BY user_id FOR UPDATE", idArray(ids)); err != nil {
		return err
	}
	err := r.Lock(ctx, erasuresLock)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = r.Lock(ctx, accountLock+ids[i])
	}
	return err
}
