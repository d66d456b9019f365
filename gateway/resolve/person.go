package resolve

import (
	"context"
	"strings"

	"hiregate/internal/engine/export"
	"hiregate/store"
)

// DataLink is where a person fetches their own data.
type DataLink = export.Link

// ExportMyData resolves the mutation of that name.
func ExportMyData(ctx context.Context) (*DataLink, error) { return export.OwnDataLink(ctx, Repo(ctx)) }

// ErasePerson resolves the mutation of that name.
func ErasePerson(ctx context.Context, services *Services, request store.ErasureRequest) (*store.ErasureSummary, error) {
	repo := Repo(ctx)
	erased, err := repo.EraseGranted(ctx, request)
	if err != nil {
		return nil, err
	}
	// A restore undoes the erasure and all record of it alike, so only the log can say what to repeat.
	services.Log.WarnContext(ctx, "erasing a person", "trace_id", repo.Viewer().TraceID, "ids", strings.Join(erased.Keys, ","), "warnings", erased.Warnings)
	return erased, nil
}
