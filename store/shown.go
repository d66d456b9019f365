package store

import (
	"context"
	"slices"

	"hiregate/authz"
)

// Shown is a row that a viewer was given, and some of the fields whose values they got.
type Shown struct {
	Type   *authz.Type
	ID     string
	Fields []*authz.Field
}

// Visible leaves the rows that the viewer reads now, each with those of its fields that they see. It takes one statement for each type.
func (r *Repo) Visible(ctx context.Context, rows []Shown) (visible []Shown, err error) {
	ids, masks := map[*authz.Type][]string{}, map[*authz.Type][]authz.Expr{}
	for _, row := range rows {
		ids[row.Type] = append(ids[row.Type], row.ID)
		for _, f := range row.Fields {
			if mask := r.view.Unmasked(f); !slices.Contains(masks[row.Type], mask) {
				masks[row.Type] = append(masks[row.Type], mask)
			}
		}
	}
	verdicts := map[*authz.Type]map[string]Verdicts{}
	for t := range ids {
		if verdicts[t], err = r.Check(ctx, t, ids[t], masks[t]); err != nil {
			return nil, err
		}
	}
	for _, row := range rows {
		if holds := verdicts[row.Type][row.ID]; holds != nil {
			row.Fields = slices.DeleteFunc(slices.Clone(row.Fields), func(f *authz.Field) bool { return !holds[r.view.Unmasked(f)] })
			visible = append(visible, row)
		}
	}
	return visible, nil
}

// FieldNames returns the fields' names.
func FieldNames(fields []*authz.Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}
