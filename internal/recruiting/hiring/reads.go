package hiring

import (
	"cmp"
	"context"

	"hiregate/authz"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// describeReads makes the log's rows. What people read of their own is left out, but for the export of all their data,
// which is no employer's business.
func describeReads(ctx context.Context, system *store.Repo, reads []store.Read) (events []*ats.ReadEvent, err error) {
	people, err := peopleBehind(ctx, system, reads)
	if err != nil {
		return nil, err
	}
	var keyIDs []string
	for _, read := range reads {
		if read.Viewer.ProgramID != "" {
			keyIDs = append(keyIDs, read.Viewer.ProgramID)
		}
	}
	keys, err := rowsByID(ctx, system, keyIDs, ats.ApiKeyField.Name)
	for _, read := range reads {
		if person := people[read.ID]; person != "" && person == read.Viewer.UserID {
			if read.Tenant = ""; read.Type != system.Policy().People {
				continue
			}
		}
		e := &ats.ReadEvent{
			EmployerID: optional(read.Tenant), ReaderID: optional(read.Viewer.UserID), APIKeyID: optional(read.Viewer.ProgramID),
			Kind: ats.ReadKind(read.Kind), SubjectType: read.Type.Name, SubjectID: optional(read.ID), ShownFields: store.FieldNames(read.Fields),
		}
		if e.CreatedAt, e.UpdatedAt = read.At, read.At; read.Tenant != "" {
			e.PersonID = optional(people[read.ID])
		}
		if key := keys[read.Viewer.ProgramID]; key != nil {
			e.APIKeyName = &key.Name
		}
		events = append(events, e)
	}
	return events, err
}

// peopleBehind returns the account that each row is about, by the row's id.
func peopleBehind(ctx context.Context, system *store.Repo, reads []store.Read) (map[string]string, error) {
	ids := map[*authz.Type][]string{}
	for _, read := range reads {
		if read.ID != "" {
			ids[read.Type] = append(ids[read.Type], read.ID)
		}
	}
	// Each relation leads one step nearer to an account, and comes before the one that leads on from there.
	next := map[string]string{}
	for _, f := range []*authz.Field{
		ats.InquiryField.CreatedBy.In(system), ats.ApplicationField.Candidate.In(system),
		ats.CandidateCredentialField.Candidate.In(system), ats.CandidateField.User.In(system),
	} {
		if len(ids[f.Owner]) == 0 {
			continue
		}
		rows, err := system.Projecting(store.Projection{f: true}).ByID(ctx, f.Owner, ids[f.Owner], nil)
		if err != nil {
			return nil, err
		}
		for id, row := range rows {
			if next[id] = system.Reference(row, f); next[id] != "" {
				ids[f.Target] = append(ids[f.Target], next[id])
			}
		}
	}
	people := map[string]string{}
	for _, account := range ids[system.Policy().People] {
		people[account] = account
	}
	for id, step := range next {
		people[id] = cmp.Or(people[step], people[next[step]])
	}
	return people, nil
}

func rowsByID[T any](ctx context.Context, system *store.Repo, ids []string, fields ...store.Field[T]) (map[string]*T, error) {
	rows := map[string]*T{}
	if len(ids) == 0 {
		return rows, nil
	}
	found, err := store.Only(system, fields...).ByID(ctx, store.TypeOf[T](system), ids, nil)
	for id, row := range found {
		rows[id] = store.As[T](row)
	}
	return rows, err
}
