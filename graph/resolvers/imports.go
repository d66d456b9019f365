package resolvers

import (
	"cmp"
	"context"
	"slices"

	"hiregate/fault"
	"hiregate/gateway/resolve"
	"hiregate/graph/generated"
	"hiregate/graph/model"
	"hiregate/internal/engine/imports"
	"hiregate/internal/engine/sheet"
	"hiregate/internal/recruiting/sheets"
	"hiregate/store"
)

type importResolver struct{}

// Import returns the resolvers of an import's fields.
func (*Resolver) Import() generated.ImportResolver { return importResolver{} }

func (queryResolver) Import(ctx context.Context, id string) (*model.Import, error) {
	return findImport(ctx, id)
}

func findImport(ctx context.Context, id string) (*model.Import, error) {
	m, err := sheets.Imports.Find(ctx, resolve.Repo(ctx), id)
	if m == nil {
		return nil, err
	}
	return importOf(m), nil
}

func (queryResolver) Imports(ctx context.Context, employerID string) ([]*model.Import, error) {
	employerID, err := store.ParseID("employerId", employerID)
	if err != nil {
		return nil, err
	}
	found, err := sheets.Imports.Latest(ctx, resolve.Repo(ctx), employerID)
	if err != nil {
		return nil, err
	}
	all := make([]*model.Import, len(found))
	for i, m := range found {
		all[i] = importOf(m)
	}
	return all, nil
}

func (mutationResolver) StartImport(ctx context.Context, id string, dryRun bool, input *generated.ImportInput) (*model.Import, error) {
	return changeImport(ctx, id, func(m *imports.Import) error {
		input, s := cmp.Or(input, &generated.ImportInput{}), &m.Settings
		for _, f := range input.Fields {
			if err := m.Kind.Correct(s, f.Name, f.Column, orZero(f.Value)); err != nil {
				return err
			}
		}
		s.DateOrder = cmp.Or(sheet.Order(orZero(input.DateOrder)), s.DateOrder)
		s.DecimalMark = cmp.Or(sheet.Mark(orZero(input.DecimalMark)), s.DecimalMark)
		s.TimeZone = cmp.Or(orZero(input.TimeZone), s.TimeZone)
		return m.Start(ctx, resolve.Repo(ctx), dryRun)
	})
}

func (mutationResolver) CancelImport(ctx context.Context, id string) (*model.Import, error) {
	return changeImport(ctx, id, func(m *imports.Import) error {
		return resolve.Repo(ctx).Imports().End(ctx, m.ID, store.ImportCancelled, "")
	})
}

func changeImport(ctx context.Context, id string, change func(*imports.Import) error) (*model.Import, error) {
	m, err := sheets.Imports.Find(ctx, resolve.Repo(ctx), id)
	if m == nil {
		return nil, cmp.Or(err, error(&fault.Error{Code: fault.NotFound, Field: "id", Message: "there is no such Import"}))
	}
	if err := change(m); err != nil {
		return nil, err
	}
	return findImport(ctx, id)
}

func (importResolver) Problems(ctx context.Context, m *model.Import, afterLine, first int) ([]*generated.ImportProblem, error) {
	if first < 0 || first > store.MaxPageSize {
		return nil, fault.Input("first", "must be from 0 to %d", store.MaxPageSize)
	}
	found, err := resolve.Repo(ctx).Imports().Problems(ctx, m.ID, afterLine, first)
	problems := make([]*generated.ImportProblem, len(found))
	for i, p := range found {
		problems[i] = &generated.ImportProblem{Line: p.Line, Field: orNull(p.Field), Value: orNull(p.Value), Cause: p.Cause, Setting: orNull(p.Setting)}
	}
	return problems, err
}

func importOf(m *imports.Import) *model.Import {
	s, p := m.Settings, m.Progress
	shown := &model.Import{
		ID: m.ID, Kind: m.Kind.Name, FileName: m.Outline.FileName, CreatedAt: m.CreatedAt, Status: model.ImportStatus(m.State), Failure: orNull(m.Failure),
		DateOrder: orNull(model.DateOrder(s.DateOrder)), DecimalMark: orNull(model.DecimalMark(s.DecimalMark)), TimeZone: cmp.Or(s.TimeZone, "UTC"),
		Notes: slices.Concat([]string{m.Kind.Note}, m.Outline.Notes, p.Notes),
		Rows:  m.Outline.Rows, Created: p.Created, Unchanged: p.Unchanged, Refused: p.Refused,
	}
	for i, header := range m.Outline.Headers {
		shown.Columns = append(shown.Columns, &model.ImportColumn{Header: header})
		if i < len(m.Examples) {
			shown.Columns[i].Examples = m.Examples[i]
		}
	}
	for _, f := range m.Kind.Fields {
		field := &model.ImportField{Name: f.Name, Value: orNull(s.Values[f.Name])}
		if column, matched := s.Columns[f.Name]; matched {
			field.Column = &column
		}
		shown.Fields = append(shown.Fields, field)
	}
	return shown
}

func orNull[S ~string](text S) *S {
	if text == "" {
		return nil
	}
	return &text
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }
